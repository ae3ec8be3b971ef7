// libarchive gives and takes names in the thread's locale, which would otherwise be ASCII.
#pragma once

#include <clocale>

namespace tuppence {

/// Makes this thread's locale UTF-8 for as long as it lives.
class Utf8Locale {
 public:
  Utf8Locale() : before_(::uselocale(locale())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(before_); }

 private:
  static locale_t locale() {
    static const locale_t kUtf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return kUtf8;
  }

  locale_t before_;
};

}  // namespace tuppence
