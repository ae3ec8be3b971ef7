#include "base/error.h"

#include <system_error>

namespace tuppence {

Error Error::at(std::string_view place) const {
  return {kind, fmt::format("{}: {}", place, message), remedy};
}

std::string Error::text() const { return remedy.empty() ? message : message + "\n" + remedy; }

Error os_error(std::string_view verb, std::string_view subject, int code) {
  return {code == ENOENT ? ErrorKind::kNotFound : ErrorKind::kFailed,
          fmt::format("cannot {} {}: {}", verb, subject, std::generic_category().message(code))};
}

}  // namespace tuppence
