// Where a pack's samples come from.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dataset/write/publish.h"
#include "dataset/write/sample.h"

namespace tuppence {

/// What may become a sample. Sources hand items over in one thread, and many load them.
struct SourceItem {
  std::string path;         ///< What to call it if it is skipped.
  std::uint64_t stamp = 0;  ///< Changes with its content.
  Bytes size;               ///< As far as is known before loading.
  std::uint64_t progress = 0;

  /// Is called at most once. ErrorKind::kFailed ends the pack; any other error skips the item.
  std::function<Result<Sample>()> load;

  static SourceItem refused(std::string path, Error reason);
};

/// What a source knows beside its items. Some of it is settled only after the last.
struct SourceFacts {
  std::vector<std::string> classes;  ///< In order, with those that have no sample.
  std::map<Label, Label> meanings;   ///< For labels that were only provisional.
  std::vector<SkippedFile> skipped;  ///< What was never meant as a sample.
  std::vector<std::string> warnings;
};

class Source {
 public:
  virtual ~Source() = default;

  /// Nothing after the last.
  virtual Result<std::optional<SourceItem>> next() = 0;

  /// `labels` are those of the samples that have been packed.
  [[nodiscard]] virtual SourceFacts facts(const std::set<Label>& labels) const = 0;

  /// What SourceItem::progress reaches in the end.
  [[nodiscard]] virtual std::uint64_t total_progress() const = 0;

  /// Whether loading an item waits on a network.
  [[nodiscard]] virtual bool loads_remotely() const { return false; }
};

/// What file managers leave behind, by any part of the path.
bool is_litter(std::string_view path);

/// A path as people write it in lists, as a key: with forward slashes and no leading "./".
std::string key_of_path(std::string_view path);

/// A folder's name as a class's, which has to be one line of UTF-8.
std::string class_of_folder(std::string_view name);

}  // namespace tuppence
