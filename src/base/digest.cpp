#include "base/digest.h"

#include <openssl/sha.h>
#include <xxhash.h>

#include "base/wide_checksum.h"

namespace tuppence {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

}  // namespace

Digest Digest::of(std::string_view content) {
  // The EVP interface would first read the node's openssl.cnf and try to load the modules that it
  // names, which a static executable cannot do.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  std::string hash(SHA256_DIGEST_LENGTH, '\0');
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, content.data(), content.size());
  SHA256_Final(reinterpret_cast<unsigned char*>(hash.data()), &context);
#pragma GCC diagnostic pop
  return Digest(to_hex(hash));
}

Result<Digest> Digest::parse(std::string_view hex) {
  if (hex.size() != 64 || !is_hex(hex)) return bad_input("'{}' is not a SHA-256 digest", hex);
  return Digest(std::string(hex));
}

std::uint64_t checksum(std::string_view bytes) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) return wide_checksum(bytes.data(), bytes.size());
#endif
  return XXH3_64bits(bytes.data(), bytes.size());
}

bool is_hex(std::string_view text) {
  return text.find_first_not_of(kHexDigits) == std::string_view::npos;
}

std::string to_hex(std::string_view bytes) {
  std::string hex;
  for (const char c : bytes) {
    hex += kHexDigits[c >> 4 & 15];
    hex += kHexDigits[c & 15];
  }
  return hex;
}

}  // namespace tuppence
