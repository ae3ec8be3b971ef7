#include "base/version.h"

namespace tuppence {

std::string_view version() { return TUPPENCE_VERSION; }

}  // namespace tuppence
