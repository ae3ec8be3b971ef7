#include "dataset/write/dataset_writer.h"

#include <utility>

namespace tuppence {

DatasetWriter::DatasetWriter(std::unique_ptr<Store> store, std::vector<std::string> classes,
                             ShardSizes sizes)
    : store_(std::move(store)),
      classes_(std::move(classes)),
      lease_(*store_, Lease::Holder::kWriter),
      sound_labels_(classes_.begin(), classes_.end()),
      shards_(std::in_place, *store_, lease_, sizes) {
  for (std::int32_t i = kNoLabel; i < std::ssize(classes_); ++i) sound_labels_.insert(i);
}

Result<> DatasetWriter::add(Sample sample) {
  const CheckedSample checked = TRY(check_sample(std::move(sample)));
  if (!classes_.empty() && !sound_labels_.contains(checked.label)) {
    TRY(number_classes({checked.label}, classes_, /*is_closed=*/true));
  }
  const std::scoped_lock lock(mutex_);
  if (!shards_) return conflict("the writer is closed");
  if (shards_->is_shard_full()) TRY(shards_->end_shard());
  return shards_->add(checked);
}

Result<Published> DatasetWriter::finish() {
  const std::scoped_lock lock(mutex_);
  if (!shards_) return conflict("the writer is closed");
  auto finished = shards_->finish();
  shards_.reset();
  WrittenShards written = TRY(std::move(finished));
  if (written.shards.empty()) return bad_input("no sample was added to {}", store_->uri());

  Numbering numbering = TRY(number_classes(written.labels(), classes_, !classes_.empty()));
  std::vector<Shard> shards = TRY(label_shards(*store_, written.shards, numbering));
  Manifest manifest{std::move(numbering.classes), std::move(written.fields), std::move(shards)};
  return *TRY(publish(*store_, lease_, std::move(manifest), {.change = "write"}));
}

}  // namespace tuppence
