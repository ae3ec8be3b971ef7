// What the formats of export have in common.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "dataset/dataset.h"

namespace tuppence {

struct ExportedSample {
  std::string key;
  StoredSample stored;
};

class Exporter {
 public:
  virtual ~Exporter() = default;

  /// Takes the samples in order, a few megabytes at a time.
  virtual Result<> add(const std::vector<ExportedSample>& samples) = 0;

  /// Gives any warnings.
  virtual Result<std::vector<std::string>> finish() = 0;
};

std::unique_ptr<Exporter> folder_exporter(const Manifest& manifest, Store& destination);
std::unique_ptr<Exporter> webdataset_exporter(const Manifest& manifest, Store& destination);

/// Makes any key a relative path that stays inside its folder, and is not hidden.
std::string safe_path(std::string_view key);

/// Cuts "a/b.jpg" into "a/b" and ".jpg", if that is the extension of a picture. One that has been
/// shrunk has kept its key, whatever format that names, and gets a JPEG's extension here.
std::pair<std::string, std::string> split_picture_name(const std::string& path,
                                                       std::string_view record);

/// What follows a sample's name in that of a field's file: "boxes.npy", or just "txt".
std::string file_extension_of(const DataField& field, std::string_view bytes);

/// Keeps two samples from getting one name.
class UniqueNames {
 public:
  /// Gives `stem`, or else "STEM~2" and so on, such that it is new together with `extension`.
  std::string claim(const std::string& stem, std::string_view extension = {});

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> uses_;  ///< By a checksum of the name.
};

}  // namespace tuppence
