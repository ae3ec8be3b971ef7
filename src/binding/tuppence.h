// The C interface to datasets and loaders, which python/tuppence/_native.py calls through ctypes.
// A C interface loads in any Python, and ctypes releases the GIL for each call. It is private to
// the package, and changes together with it.
//
// A function that can fail returns its error, or null. The caller frees what it is given.
#pragma once

#include <cstddef>
#include <cstdint>

#pragma GCC visibility push(default)
extern "C" {

struct TuppenceBytes {
  const char* data;
  std::size_t size;
};

struct TuppenceError {
  int kind;  ///< An ErrorKind.
  const char* text;
};

struct TuppenceBatch {
  std::int64_t samples;
  std::int64_t height;
  std::int64_t width;
  void* pictures;
  std::int64_t* labels;
  std::int64_t* indices;
};

struct TuppenceDataset;
struct TuppenceLoader;

void tuppence_bytes_free(TuppenceBytes* bytes);
void tuppence_error_free(TuppenceError* error);
void tuppence_batch_free(TuppenceBatch* batch);
void tuppence_dataset_free(TuppenceDataset* dataset);
void tuppence_loader_free(TuppenceLoader* loader);

TuppenceError* tuppence_dataset_open(const char* uri, TuppenceDataset** dataset);

/// Gives {"uri", "samples", "classes"}.
TuppenceError* tuppence_dataset_describe(const TuppenceDataset* dataset, TuppenceBytes** json);
TuppenceError* tuppence_dataset_sample(const TuppenceDataset* dataset, std::uint64_t index,
                                       TuppenceBytes** key, TuppenceBytes** image,
                                       std::int64_t* label);

/// `options` and `state` are the JSON of loader/loader_json.h.
TuppenceError* tuppence_loader_open(const TuppenceDataset* dataset, const char* options,
                                    TuppenceLoader** loader);
std::uint64_t tuppence_loader_steps_per_epoch(const TuppenceLoader* loader);
bool tuppence_loader_is_end_of_epoch(const TuppenceLoader* loader);
TuppenceError* tuppence_loader_state(const TuppenceLoader* loader, TuppenceBytes** state);
TuppenceError* tuppence_loader_restore(TuppenceLoader* loader, const char* state);

/// Waits briefly for the next batch, so that the caller can heed Ctrl-C between calls.
TuppenceError* tuppence_loader_wait(TuppenceLoader* loader, bool* ready);

/// Gives null at the end of an epoch.
TuppenceError* tuppence_loader_next(TuppenceLoader* loader, TuppenceBatch** batch);
}
#pragma GCC visibility pop
