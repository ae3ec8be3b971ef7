#include "binding/tuppence.h"

#include <utility>

#include "base/json.h"
#include "loader/loader_json.h"

using namespace tuppence;

struct TuppenceDataset {
  std::shared_ptr<const Dataset> dataset;
};

struct TuppenceLoader {
  Loader loader;
};

namespace {

// Each public struct is the front of one that owns what it points to.

struct OwnedBytes : TuppenceBytes {
  explicit OwnedBytes(std::string bytes) : owned(std::move(bytes)) {
    data = owned.data();
    size = owned.size();
  }
  std::string owned;
};

struct OwnedError : TuppenceError {
  explicit OwnedError(const Error& error) : owned(error.text()) {
    kind = static_cast<int>(error.kind);
    text = owned.c_str();
  }
  std::string owned;
};

struct OwnedBatch : TuppenceBatch {
  explicit OwnedBatch(Batch batch) : owned(std::move(batch)) {
    samples = std::ssize(owned.indices);
    height = owned.picture_size.height;
    width = owned.picture_size.width;
    pictures = owned.pictures.get();
    labels = owned.labels.data();
    indices = owned.indices.data();
  }
  Batch owned;
};

/// No exception may cross into C.
template <class Body>
TuppenceError* guarded(const Body& body) {
  try {
    const Result<> result = body();
    return result ? nullptr : new OwnedError(result.error());
  } catch (const std::exception& exception) {
    return new OwnedError(failure("{}", exception.what()));
  }
}

}  // namespace

void tuppence_bytes_free(TuppenceBytes* bytes) { delete static_cast<OwnedBytes*>(bytes); }
void tuppence_error_free(TuppenceError* error) { delete static_cast<OwnedError*>(error); }
void tuppence_batch_free(TuppenceBatch* batch) { delete static_cast<OwnedBatch*>(batch); }
void tuppence_dataset_free(TuppenceDataset* dataset) { delete dataset; }
void tuppence_loader_free(TuppenceLoader* loader) { delete loader; }

TuppenceError* tuppence_dataset_open(const char* uri, TuppenceDataset** dataset) {
  return guarded([&]() -> Result<> {
    auto opened = TRY(Dataset::open(uri));
    *dataset = new TuppenceDataset{std::move(opened)};
    return {};
  });
}

TuppenceError* tuppence_dataset_describe(const TuppenceDataset* dataset, TuppenceBytes** json) {
  return guarded([&]() -> Result<> {
    const Dataset& source = *dataset->dataset;
    *json = new OwnedBytes(dump_json({{"uri", source.uri()},
                                      {"samples", source.size()},
                                      {"classes", source.manifest().classes}}));
    return {};
  });
}

TuppenceError* tuppence_dataset_sample(const TuppenceDataset* dataset, std::uint64_t index,
                                       TuppenceBytes** key, TuppenceBytes** image,
                                       std::int64_t* label) {
  return guarded([&]() -> Result<> {
    std::string name = TRY(dataset->dataset->key(index));
    EncodedImage encoded;
    TRY(at(name, dataset->dataset->read_image(index, encoded)));
    *label = TRY(dataset->dataset->label(index));
    *key = new OwnedBytes(std::move(name));
    *image = new OwnedBytes(std::move(encoded.bytes));
    return {};
  });
}

TuppenceError* tuppence_loader_open(const TuppenceDataset* dataset, const char* options,
                                    TuppenceLoader** loader) {
  return guarded([&]() -> Result<> {
    auto parsed = TRY(parse_loader_options(options));
    auto opened = TRY(Loader::open(dataset->dataset, std::move(parsed)));
    *loader = new TuppenceLoader{std::move(opened)};
    return {};
  });
}

std::uint64_t tuppence_loader_steps_per_epoch(const TuppenceLoader* loader) {
  return loader->loader.options().order.steps_per_epoch();
}

bool tuppence_loader_is_end_of_epoch(const TuppenceLoader* loader) {
  return loader->loader.options().order.is_end_of_epoch(loader->loader.state().position);
}

TuppenceError* tuppence_loader_state(const TuppenceLoader* loader, TuppenceBytes** state) {
  return guarded([&]() -> Result<> {
    *state = new OwnedBytes(encode_loader_state(loader->loader.state()));
    return {};
  });
}

TuppenceError* tuppence_loader_restore(TuppenceLoader* loader, const char* state) {
  return guarded(
      [&]() -> Result<> { return loader->loader.restore(TRY(decode_loader_state(state))); });
}

TuppenceError* tuppence_loader_wait(TuppenceLoader* loader, bool* ready) {
  return guarded([&]() -> Result<> {
    *ready = loader->loader.wait(std::chrono::milliseconds(100));
    return {};
  });
}

TuppenceError* tuppence_loader_next(TuppenceLoader* loader, TuppenceBatch** batch) {
  return guarded([&]() -> Result<> {
    auto next = TRY(loader->loader.next());
    *batch = next ? new OwnedBatch(*std::move(next)) : nullptr;
    return {};
  });
}
