#include "base/random.h"

#include <cstdlib>

#include <unistd.h>

#include "base/digest.h"

namespace tuppence {

std::string random_hex(std::size_t digits) {
  std::string bytes((digits + 1) / 2, '\0');
  // Fails only on kernels before 3.17, where going on would hand out a guessable token.
  if (getentropy(bytes.data(), bytes.size()) != 0) std::abort();
  return to_hex(bytes).substr(0, digits);
}

}  // namespace tuppence
