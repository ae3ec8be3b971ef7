// Makes a dataset version from samples that a program hands over one by one.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dataset/write/publish.h"
#include "dataset/write/shard_writer.h"

namespace tuppence {

/// Safe from any thread; samples are checked on the thread that adds them. The shards of an
/// abandoned writer are whole, and a later one with the same samples finds them in place.
class DatasetWriter {
 public:
  /// With no `classes`, they are the labels' own names.
  DatasetWriter(std::unique_ptr<Store> store, std::vector<std::string> classes,
                ShardSizes sizes = {}, std::optional<Shrinking> shrinking = {});

  /// A sample that is refused leaves the writer as it was.
  Result<> add(Sample sample);

  /// After it, whether it succeeds or not, every call fails.
  Result<Published> finish();

 private:
  [[nodiscard]] std::string_view kind_of_label(const CheckedSample& sample) const;

  std::unique_ptr<Store> store_;
  std::vector<std::string> classes_;
  std::optional<Shrinking> shrinking_;
  Lease lease_;
  std::set<Label> sound_labels_;  ///< Those that `classes_` allows.

  std::mutex mutex_;
  std::optional<ShardWriter> shards_;
  std::string_view label_kind_;  ///< Empty until a sample has had a label.
};

}  // namespace tuppence
