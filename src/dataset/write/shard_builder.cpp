#include "dataset/write/shard_builder.h"

#include <algorithm>
#include <cstring>

namespace tuppence {

void ShardBuilder::add(const CheckedSample& sample) {
  add_block(sample.record);
  keys_.push_back(sample.key);
  const auto [place, is_new] = places_.emplace(sample.label, places_.size());
  if (is_new) packed_.labels.push_back(sample.label);
  packed_.choices.push_back(place->second);
  if (sample.shrunk) {
    std::optional<ShrunkPictures>& shrunk = packed_.shard.shrunk;
    if (!shrunk) shrunk = {sample.shrunk->max_side, sample.shrunk->quality};
    ++shrunk->pictures;
  }

  const Bytes weight = std::max(Bytes{sample.record.size()}, sizes_.least_record);
  const bool is_picked =
      checksum(sample.key.key) % (sizes_.typical.count - sizes_.least.count) < weight.count;
  weight_ += weight;
  is_full_ = weight_ >= sizes_.most || (weight_ >= sizes_.least && is_picked);
}

std::string ShardBuilder::finish(PackedShard& packed) && {
  Shard& shard = packed_.shard;
  shard.rows = shard.samples = keys_.size();
  shard.offsets_at = data_.size();
  add_block(encode_offsets(offsets_));
  shard.keys_at = data_.size();
  add_block(encode_keys(keys_));

  shard.salt = static_cast<std::uint32_t>(checksum(data_));
  for (std::size_t i = 0; i + 1 < offsets_.size(); ++i) {
    const auto block = std::string_view(data_).substr(offsets_[i], offsets_[i + 1] - offsets_[i]);
    const std::uint64_t sum = block_checksum(block, shard.salt, offsets_[i]);
    std::memcpy(&data_[offsets_[i]], &sum, sizeof sum);
  }
  shard.data = {Digest::of(data_), data_.size()};
  packed = std::move(packed_);
  return std::move(data_);
}

void ShardBuilder::add_block(std::string_view content) {
  data_.append(kBlockHeadBytes, '\0').append(content);
  offsets_.push_back(data_.size());
}

}  // namespace tuppence
