#include "image/tiff/tiff_file.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

// These take the place of three rare codecs in libtiff.a, so that the linker leaves out their
// libraries. That of JBIG is under the GPL. The decoder refuses these compressions by name.
// NOLINTBEGIN(readability-identifier-naming): libtiff's names.
extern "C" {
int TIFFInitJBIG(TIFF* /*tiff*/, int /*scheme*/) { return 1; }
int TIFFInitLERC(TIFF* /*tiff*/, int /*scheme*/) { return 1; }
int TIFFInitWebP(TIFF* /*tiff*/, int /*scheme*/) { return 1; }
}
// NOLINTEND(readability-identifier-naming)

namespace tuppence {
namespace {

/// Tells the library not to pass a message on to the handler that prints it.
constexpr int kHandled = 1;

TiffFile& file_of(void* self) { return *static_cast<TiffFile*>(self); }

}  // namespace

TiffFile::~TiffFile() {
  if (tiff_ != nullptr) TIFFClose(tiff_);
}

Result<> TiffFile::open() {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) return failure("out of memory");
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, this);
  tiff_ = TIFFClientOpenExt(
      "picture", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
      [](thandle_t) { return 0; }, [](thandle_t self) -> toff_t { return file_of(self).length(); },
      nullptr, nullptr, options.get());
  if (tiff_ != nullptr) problem_.clear();  // It was with a tag that the library can do without.
  return outcome(tiff_ != nullptr);
}

Result<> TiffFile::outcome(bool succeeded) const {
  if (is_cut_short_) return bad_input("damaged TIFF (the file is cut short)");
  if (!problem_.empty()) return bad_input("damaged TIFF ({})", problem_);
  if (!succeeded) return bad_input("damaged TIFF (it holds no picture that can be decoded)");
  return {};
}

tmsize_t TiffFile::read(thandle_t self, void* into, tmsize_t count) {
  TiffFile& file = file_of(self);
  const auto copied = static_cast<tmsize_t>(file.bytes_.copy(
      static_cast<char*>(into), count, std::min<std::uint64_t>(file.position_, file.length())));
  file.position_ += copied;
  file.is_cut_short_ |= copied < count;
  return copied;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int whence) {
  TiffFile& file = file_of(self);
  if (whence == SEEK_CUR) offset += file.position_;
  if (whence == SEEK_END) offset += file.length();
  return file.position_ = offset;
}

int TiffFile::note_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         va_list values) {
  std::array<char, 200> message{};
  std::vsnprintf(message.data(), message.size(), format, values);
  if (file_of(self).problem_.empty()) file_of(self).problem_ = message.data();
  return kHandled;
}

/// Most warnings are about odd tags, but these codecs give one and make up the missing pixels.
int TiffFile::note_warning(TIFF* tiff, void* self, const char* module, const char* format,
                           va_list values) {
  const std::string_view source = module == nullptr ? "" : module;
  const bool is_damage = source == "JPEGLib" || source.starts_with("Fax");
  return is_damage ? note_error(tiff, self, module, format, values) : kHandled;
}

}  // namespace tuppence
