#include "dataset/write/shard_writer.h"

#include <algorithm>
#include <utility>

#include "base/tasks.h"
#include "base/text.h"
#include "store/content.h"

namespace tuppence {

std::set<Label> WrittenShards::labels() const {
  std::set<Label> all;
  for (const PackedShard& shard : shards) all.insert(shard.labels.begin(), shard.labels.end());
  return all;
}

std::vector<std::string> WrittenShards::warnings() const {
  constexpr std::size_t kManyUnused = 10'000;
  std::vector<std::string> found;
  if (repeated_keys > 0) {
    found.push_back(count_of(repeated_keys, "sample has", "samples have") +
                    " the key of an earlier one; an edit of a key reaches all that have it");
  }
  std::set<Label> used = labels();
  used.erase(kRemovedLabel);
  if (used.size() > 1 && used.contains(kNoLabel)) {
    found.emplace_back("some samples are without a label, which the loader gives as -1");
  }
  const auto* highest = used.empty() ? nullptr : std::get_if<std::int32_t>(&*used.rbegin());
  if (highest != nullptr && std::cmp_greater(*highest, used.size() + kManyUnused)) {
    found.push_back(fmt::format(
        "labels that are numbers keep their values, so {} makes that many classes", *highest));
  }
  std::vector<std::string> others;
  for (const DataField& field : fields) {
    if (!field.is_main_image()) others.push_back("'" + field.name + "'");
  }
  const auto is_lossy = [](const PackedShard& packed) { return packed.shard.shrunk.has_value(); };
  if (!others.empty() && std::ranges::any_of(shards, is_lossy)) {
    found.push_back(
        fmt::format("pictures were shrunk and turned upright, but other fields are as they came: "
                    "any boxes, points or masks in pixels in {} no longer fit them",
                    join(others, ", ")));
  }
  return found;
}

void ShardWriter::adopt(PackedShard shard, DataFields fields) {
  stored_.push_back(std::move(shard));
  fields_ = std::move(fields);
}

Result<> ShardWriter::add(const CheckedSample& sample) {
  if (failure_) return *failure_;
  if (fields_ != sample.fields) {
    fields_ = fields_ ? TRY(merge_fields(*fields_, sample.fields)) : sample.fields;
  }
  builder_.add(sample);
  key_checksums_.push_back(checksum(sample.key.key));
  return {};
}

Result<> ShardWriter::end_shard(WhenStored then) {
  TRY(wait_until_at_most(store_.is_remote() ? 3 : 1));
  TRY(lease_.hold());
  auto store_it = [&store = store_, then = std::move(then)](ShardBuilder builder) {
    PackedShard packed;
    const std::string data = std::move(builder).finish(packed);
    return store.create(content_key(packed.shard.data.digest), data)
        .and_then([&](bool /*was_new*/) { return then ? then(packed) : Result<>(); })
        .map([&] { return std::move(packed); });
  };
  storing_.push_back(std::async(std::launch::async, std::move(store_it),
                                std::exchange(builder_, ShardBuilder(sizes_))));
  return {};
}

Result<WrittenShards> ShardWriter::finish() {
  if (!builder_.is_empty()) TRY(end_shard());
  TRY(wait_until_at_most(0));
  std::ranges::sort(key_checksums_);
  return WrittenShards{std::move(stored_), fields_.value_or(DataFields{}),
                       std::ranges::unique(key_checksums_).size()};
}

Result<> ShardWriter::wait_until_at_most(std::size_t under_way) {
  for (; !failure_ && storing_.size() > under_way; storing_.pop_front()) {
    auto stored = storing_.front().get();
    if (stored) {
      stored_.push_back(*std::move(stored));
    } else {
      failure_ = stored.error();
    }
  }
  if (failure_) return *failure_;
  return {};
}

Result<> store_labels(Store& store, std::span<const std::int32_t> labels, Shard& shard) {
  const std::string table = encode_labels(labels);
  shard.samples = shard.rows - std::ranges::count(labels, kRemovedLabel);
  if (shard.samples > 0) shard.labels = {TRY(put_content(store, table)), table.size()};
  return {};
}

Result<std::vector<Shard>> label_shards(Store& store, const std::vector<PackedShard>& shards,
                                        const Numbering& numbering) {
  std::vector<Shard> labelled(shards.size());
  TRY(try_parallel_for(shards.size(), store.useful_threads(), [&](std::size_t i) {
    const auto& [shard, labels, choices] = shards[i];
    std::vector<std::int32_t> numbers(choices.size());
    for (std::size_t row = 0; row < choices.size(); ++row) {
      numbers[row] = numbering.numbers.at(labels[choices[row]]);
    }
    return store_labels(store, numbers, labelled[i] = shard);
  }));
  std::erase_if(labelled, [](const Shard& shard) { return shard.samples == 0; });
  return labelled;
}

}  // namespace tuppence
