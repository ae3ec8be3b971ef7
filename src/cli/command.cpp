#include "cli/command.h"

namespace tuppence {

std::vector<std::string> Arguments::all(std::string_view name) const {
  const auto found = values.find(name);
  return found == values.end() ? std::vector<std::string>{} : found->second;
}

std::string Arguments::text(std::string_view name) const {
  return has(name) ? all(name).back() : "";
}

}  // namespace tuppence
