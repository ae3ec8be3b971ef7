// A TIFF in memory, as libtiff reads it. What the library would print becomes an error.
#pragma once

#include <cstdarg>
#include <cstdint>
#include <string>
#include <string_view>

#include <tiffio.h>

#include "base/error.h"

namespace tuppence {

class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {}

  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile();

  /// Reads the tags of the first page.
  Result<> open();

  [[nodiscard]] TIFF* handle() const { return tiff_; }
  [[nodiscard]] std::size_t length() const { return bytes_.size(); }

  /// The tag's default, or else 0, if the file lacks it. T must be the type that libtiff gives it.
  template <class T>
  [[nodiscard]] T tag(std::uint32_t number) const {
    T value = 0;
    TIFFGetFieldDefaulted(tiff_, number, &value);
    return value;
  }

  /// The outcome of a call to the library, some of whose codecs report damage and then succeed.
  [[nodiscard]] Result<> outcome(bool succeeded) const;

 private:
  static tmsize_t read(thandle_t self, void* into, tmsize_t count);
  static toff_t seek(thandle_t self, toff_t offset, int whence);
  static int note_error(TIFF*, void* self, const char* module, const char* format, va_list values);
  static int note_warning(TIFF*, void* self, const char* module, const char* format,
                          va_list values);

  std::string_view bytes_;
  std::uint64_t position_ = 0;
  bool is_cut_short_ = false;
  std::string problem_;  ///< The first one.
  TIFF* tiff_ = nullptr;
};

}  // namespace tuppence
