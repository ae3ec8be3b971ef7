#include "dataset/pack.h"

#include <future>
#include <span>
#include <utility>

#include "base/folder.h"
#include "base/parallel.h"
#include "image/decoder.h"

namespace tuppence {
namespace {

constexpr Bytes kLargestFile = gigabytes(1);

/// Files are checked a chunk at a time, while the chunk before is written.
using Chunk = std::span<const SourceFile>;
using Pictures = std::vector<Result<EncodedImage>>;

Chunk take_chunk(Chunk& rest, int threads) {
  const std::size_t most_files = std::size_t{256} * threads;
  const Bytes most_bytes = megabytes(std::uint64_t{16} * threads);
  std::size_t count = 0;
  for (Bytes bytes; count < std::min(rest.size(), most_files) && bytes < most_bytes; ++count) {
    bytes += rest[count].size;
  }
  return std::exchange(rest, rest.subspan(count)).first(count);
}

Result<EncodedImage> read_picture(const fs::path& source, const SourceFile& file) {
  if (file.size > kLargestFile) {
    return bad_input("{} is over the limit of {}", to_string(file.size), to_string(kLargestFile));
  }
  return index_image(TRY(read_file(source / file.key)));
}

std::future<Pictures> start_reading(const fs::path& source, Chunk chunk, int threads) {
  return std::async(std::launch::async, [&source, chunk, threads] {
    Pictures pictures(chunk.size());
    parallel_for(chunk.size(), threads,
                 [&](std::size_t i) { pictures[i] = read_picture(source, chunk[i]); });
    return pictures;
  });
}

/// Gives the files that were left out.
Result<std::vector<SkippedFile>> write_pictures(const fs::path& source, Chunk files,
                                                const PackOptions& options, DatasetWriter& writer) {
  std::vector<SkippedFile> skipped;
  Chunk rest = files;
  Chunk next = take_chunk(rest, options.threads);
  auto reading = start_reading(source, next, options.threads);
  for (std::size_t done = 0; done < files.size();) {
    const Pictures pictures = reading.get();
    next = take_chunk(rest, options.threads);
    reading = start_reading(source, next, options.threads);

    for (const auto& picture : pictures) {
      const SourceFile& file = files[done++];
      if (picture) {
        TRY(writer.add(file.key, *picture, file.label));
      } else if (options.strict) {
        return bad_input("{}: {}", (source / file.key).native(), picture.error().message)
            .with_remedy("Replace or remove the file, or pack without --strict to skip it.");
      } else {
        skipped.push_back({file.key, picture.error().message});
      }
    }
    if (options.on_progress) options.on_progress(done, files.size());
  }
  return skipped;
}

Error nothing_to_pack(const fs::path& source, const std::vector<SkippedFile>& skipped) {
  const std::string example =
      skipped.empty() ? "" : fmt::format(" ({}: {})", skipped.back().path, skipped.back().reason);
  return bad_input("{} has no pictures to pack{}", source.native(), example)
      .with_remedy("Give each class a folder of JPEG or PNG files, as in {}.",
                   (source / "cat/1.jpg").native());
}

Result<std::unique_ptr<Store>> open_destination(const fs::path& source, std::string_view uri) {
  const auto [location, version] = DatasetUri::parse(uri);
  if (!version.empty()) {
    return bad_input("{} names a version, and versions never change", uri)
        .with_remedy("Pack to {} to make a new one.", location);
  }
  auto store = TRY(open_store(location));
  const fs::path folder = store->uri();
  if (folder == resolve_path(source) || (path_exists(folder) && !is_folder(folder))) {
    return bad_input("{} is {}", location, is_folder(folder) ? "the source itself" : "a file")
        .with_remedy("Give the dataset a folder of its own.");
  }
  return store;
}

}  // namespace

Result<Packed> pack(const fs::path& source, std::string_view uri, const PackOptions& options) {
  const auto store = TRY(open_destination(source, uri));
  ClassFolders found = TRY(list_class_folders(source, store->uri()));

  DatasetWriter writer(*store, options.shard_sizes);
  const auto unreadable = TRY(write_pictures(source, found.files, options, writer));
  found.skipped.insert(found.skipped.end(), unreadable.begin(), unreadable.end());
  if (unreadable.size() == found.files.size()) return nothing_to_pack(source, found.skipped);

  const Version version = TRY(writer.publish(std::move(found.classes)));
  return Packed{pinned_uri(*store, version), version, writer.manifest(), std::move(found.skipped)};
}

}  // namespace tuppence
