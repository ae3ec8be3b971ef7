// Files built into the executable by cmake/embed.cmake.
#pragma once

#include <span>
#include <string_view>

namespace tuppence {

struct EmbeddedFile {
  std::string_view path;
  std::string_view content;
};

}  // namespace tuppence
