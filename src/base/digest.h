// Hashes: a Digest names content, and a checksum finds damage.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.h"

namespace tuppence {

/// A SHA-256 hash.
class Digest {
 public:
  Digest() = default;

  static Digest of(std::string_view content);
  static Result<Digest> parse(std::string_view hex);

  [[nodiscard]] const std::string& hex() const { return hex_; }

  /// Long enough to tell apart the versions of one dataset, and short enough to read.
  [[nodiscard]] std::string short_hex() const { return hex_.substr(0, 16); }

  auto operator<=>(const Digest&) const = default;

 private:
  explicit Digest(std::string hex) : hex_(std::move(hex)) {}

  std::string hex_ = std::string(64, '0');
};

/// XXH3, about ten times as fast as a Digest. It is no defence against someone who means harm.
std::uint64_t checksum(std::string_view bytes);

bool is_hex(std::string_view text);
std::string to_hex(std::string_view bytes);

}  // namespace tuppence
