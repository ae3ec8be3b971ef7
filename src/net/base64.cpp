#include "net/base64.h"

#include <openssl/evp.h>

namespace tuppence {
namespace {

/// `convert` is OpenSSL's encoder or its decoder.
template <class Convert>
Result<std::string> converted(const Convert& convert, std::string_view from) {
  std::string to((from.size() + 2) / 3 * 4 + 1, '\0');
  const int size =
      convert(reinterpret_cast<unsigned char*>(to.data()),
              reinterpret_cast<const unsigned char*>(from.data()), static_cast<int>(from.size()));
  if (size < 0) return bad_input("it is not base64");
  to.resize(size);
  return to;
}

}  // namespace

std::string to_base64(std::string_view bytes) { return *converted(EVP_EncodeBlock, bytes); }

Result<std::string> from_base64(std::string_view text) {
  std::string packed(text);
  std::erase_if(packed, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  std::string bytes = TRY(converted(EVP_DecodeBlock, packed));
  // OpenSSL gives a zero for each sign of padding.
  if (packed.ends_with('=')) bytes.resize(bytes.size() - (packed.ends_with("==") ? 2 : 1));
  return bytes;
}

}  // namespace tuppence
