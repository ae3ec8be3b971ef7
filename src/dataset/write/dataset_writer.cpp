#include "dataset/write/dataset_writer.h"

#include <algorithm>
#include <utility>

namespace tuppence {

constexpr const char* kAnyClass = "a class";

DatasetWriter::DatasetWriter(std::unique_ptr<Store> store, std::vector<std::string> classes,
                             ShardSizes sizes, std::optional<Shrinking> shrinking)
    : store_(std::move(store)),
      classes_(std::move(classes)),
      shrinking_(shrinking),
      lease_(*store_, Lease::Holder::kWriter),
      sound_labels_(classes_.begin(), classes_.end()),
      shards_(std::in_place, *store_, lease_, sizes),
      label_kind_(classes_.empty() ? "" : kAnyClass) {
  for (std::int32_t i = kNoLabel; i < std::ssize(classes_); ++i) sound_labels_.insert(i);
}

Result<> DatasetWriter::add(Sample sample) {
  const CheckedSample checked = TRY(check_sample(std::move(sample), shrinking_));
  if (const auto* name = std::get_if<std::string>(&checked.label)) TRY(check_class_name(*name));
  if (!classes_.empty() && !sound_labels_.contains(checked.label)) {
    TRY(number_classes({checked.label}, classes_, /*is_closed=*/true));
  }
  const std::scoped_lock lock(mutex_);
  if (!shards_) return conflict("the writer is closed");
  const std::string_view kind = kind_of_label(checked);
  if (!kind.empty() && !label_kind_.empty() && kind != label_kind_) {
    return bad_input("its label is {}, and not {} like the others", kind, label_kind_);
  }
  if (shards_->is_shard_full()) TRY(shards_->end_shard());
  TRY(shards_->add(checked));
  if (!kind.empty()) label_kind_ = kind;
  return {};
}

/// Kinds that cannot be mixed are told apart at once, or all the work would be lost at the end.
std::string_view DatasetWriter::kind_of_label(const CheckedSample& sample) const {
  if (std::ranges::count(sample.fields, kLabelField, &DataField::name) > 0) return "a value";
  if (sample.label == Label(kNoLabel)) return "";
  if (!classes_.empty()) return kAnyClass;
  return std::holds_alternative<std::string>(sample.label) ? "a name" : "a whole number";
}

Result<Published> DatasetWriter::finish() {
  const std::scoped_lock lock(mutex_);
  if (!shards_) return conflict("the writer is closed");
  auto finished = shards_->finish();
  shards_.reset();
  const WrittenShards written = TRY(std::move(finished));
  if (written.shards.empty()) return bad_input("no sample was added to {}", store_->uri());

  Numbering numbering = TRY(number_classes(written.labels(), classes_, !classes_.empty()));
  std::vector<Shard> shards = TRY(label_shards(*store_, written.shards, numbering));
  Manifest manifest{std::move(numbering.classes), written.fields, std::move(shards)};
  Published published = *TRY(publish(*store_, lease_, std::move(manifest), {.change = "write"}));
  std::ranges::move(written.warnings(), std::back_inserter(published.warnings));
  return published;
}

}  // namespace tuppence
