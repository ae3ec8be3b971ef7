#include "image/bmp/bmp_decoder.h"

#include <algorithm>
#include <bit>

#include "image/alpha.h"
#include "image/bmp/bmp_header.h"
#include "image/fields.h"

namespace tuppence {
namespace {

/// One channel of a pixel that has no palette, scaled to a byte.
class Channel {
 public:
  explicit Channel(std::uint32_t mask) {
    const int excess = std::max(0, std::popcount(mask) - 8);
    shift_ = mask == 0 ? 0 : std::countr_zero(mask) + excess;
    most_ = mask >> shift_ & 0xFF;
    for (std::uint32_t level = 1; level <= most_; ++level) {
      levels_[level] = (level * 255 + most_ / 2) / most_;
    }
  }

  [[nodiscard]] std::uint8_t of(std::uint32_t pixel) const {
    return levels_[pixel >> shift_ & most_];
  }

 private:
  int shift_;
  std::uint32_t most_;
  std::array<std::uint8_t, 256> levels_{};
};

class BmpDecoder final : public Decoder {
 public:
  explicit BmpDecoder(const BmpHeader& header) : header_(header) {}

  [[nodiscard]] Size size() const override { return header_.size; }

  Result<PixelView> decode(const Rect& part, Pixels& buffer) override {
    buffer.reset(size());
    if (header_.has_runs) {
      TRY(read_runs(buffer));
    } else if (header_.bits <= 8) {
      for (int y = 0; y < size().height; ++y) paint(stored_row(y), 0, size().width, row(y, buffer));
    } else {
      read_colours(buffer);
    }
    return buffer.view().crop(part);
  }

 private:
  /// These two count rows in the order of the file.
  [[nodiscard]] std::string_view stored_row(int y) const {
    return header_.pixels.substr(y * header_.stride(), header_.row_bytes());
  }
  std::uint8_t* row(int y, Pixels& buffer) const {
    return buffer.row(header_.is_top_down ? y : size().height - 1 - y);
  }

  /// Paints up to `count` pixels from `x` on, and gives the column after them. `places` are in the
  /// palette, and are repeated if there are too few.
  int paint(std::string_view places, int x, int count, std::uint8_t* out) const {
    const int end = std::min(x + count, size().width);
    const int bits = header_.bits;
    for (std::size_t bit = 0; x < end; ++x, bit += bits) {
      if (bit == places.size() * 8) bit = 0;
      const auto byte = static_cast<std::uint8_t>(places[bit / 8]);
      const int place = byte >> (8 - bits - bit % 8) & ((1 << bits) - 1);
      std::ranges::copy(header_.palette[place], out + x * kPixelBytes);
    }
    return end;
  }

  void read_colours(Pixels& buffer) const {
    const auto& [red, green, blue, alpha] = header_.masks;
    const std::array channels{Channel(red), Channel(green), Channel(blue), Channel(alpha)};
    std::uint32_t bits_seen = 0;
    for (int y = 0; y < size().height; ++y) {
      Fields stored(stored_row(y), std::endian::little);
      for (std::uint8_t* out = row(y, buffer); !stored.rest().empty();) {
        const auto pixel = stored.number<std::uint32_t>(header_.bits / 8);
        bits_seen |= pixel;
        for (const Channel& channel : channels) *out++ = channel.of(pixel);
      }
    }
    // Many programs declare alpha and leave it all zero. Viewers show such a picture as opaque.
    if ((bits_seen & alpha) != 0) lay_over_white(buffer);
  }

  /// Pixels that the runs pass over get the palette's first colour.
  Result<> read_runs(Pixels& buffer) const {
    enum Escape : std::uint8_t { kEndOfRow, kEndOfPicture, kMove };
    for (int y = 0; y < size().height; ++y) paint({"\0", 1}, 0, size().width, buffer.row(y));

    Fields codes(header_.pixels);
    for (int x = 0, y = 0; y < size().height;) {
      const int repeats = codes.number(1);
      const std::string_view value = codes.bytes(1);
      if (!codes.is_sound()) return bmp_is_cut_short();
      const int escape = static_cast<std::uint8_t>(value.front());
      if (repeats > 0) {
        x = paint(value, x, repeats, row(y, buffer));
      } else if (escape == kEndOfRow) {
        x = 0;
        ++y;
      } else if (escape == kEndOfPicture) {
        break;
      } else if (escape == kMove) {
        x = std::min(x + codes.number(1), size().width);
        y += codes.number(1);
      } else {  // That many pixels follow, padded to an even number of bytes.
        const std::string_view places =
            codes.bytes((escape * header_.bits + std::size_t{15}) / 16 * 2);
        if (!codes.is_sound()) return bmp_is_cut_short();
        x = paint(places, x, escape, row(y, buffer));
      }
    }
    return {};
  }

  BmpHeader header_;
};

}  // namespace

Result<std::unique_ptr<Decoder>> open_bmp(std::string_view bytes) {
  return std::make_unique<BmpDecoder>(TRY(read_bmp_header(bytes)));
}

}  // namespace tuppence
