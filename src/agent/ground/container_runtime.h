// Docker's and Podman's command lines, which are nearly the same.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/process.h"

namespace tuppence {

struct Mount {
  fs::path source;
  fs::path target;
  bool is_writable = false;
};

/// It has no variables, which `inspect` would show.
struct Container {
  std::string name;
  std::string image;
  std::vector<Mount> mounts;
  std::vector<std::string> gpus;
  std::vector<std::string> options;  ///< The user's own.
  std::vector<std::string> command;
};

struct ContainerRuntime {
  enum class Kind : std::uint8_t { kPodman, kDocker };

  Kind kind = Kind::kPodman;
  fs::path program;
  std::string user = "0:0";  ///< Whose files in a container are ours outside.
  Environment environment;

  /// Those that are installed and answer. If there is none, the error says why. `choice` may name
  /// the only program to try.
  static Result<std::vector<ContainerRuntime>> find_all(const Environment& environment,
                                                        const std::string& choice);

  [[nodiscard]] Launch launch(std::vector<std::string> arguments) const;

  /// Blocks, and gives what it printed. An error has the last line of its complaint.
  [[nodiscard]] Result<std::string> ask(std::vector<std::string> arguments) const;

  /// Fails unless the image is on this machine.
  [[nodiscard]] Result<std::string> image_id(const std::string& image) const;

  /// The container shares this machine's network and memory segments, and removes itself.
  [[nodiscard]] std::vector<std::string> run_arguments(const Container& container) const;
};

/// The last that is not blank, leaving aside Docker's pointer to its help.
std::string last_line_of(std::string_view output);

}  // namespace tuppence
