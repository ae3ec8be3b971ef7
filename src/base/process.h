// Starting child processes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "base/file.h"
#include "base/host.h"

namespace tuppence {

/// Stays good when an upgrade replaces the executable on disk.
inline constexpr const char* kThisExecutable = "/proc/self/exe";

/// A child gets default signal handling, and no other open files of ours.
struct Launch {
  std::string program;                     ///< Looked up in our PATH unless it has a slash.
  std::vector<std::string> arguments;      ///< From argv[0].
  std::optional<Environment> environment;  ///< By default, ours.
  fs::path folder = ".";
  const File* input = nullptr;   ///< Gives standard input. By default it is empty.
  const File* output = nullptr;  ///< Takes standard output. By default it is discarded.
  const File* errors = nullptr;  ///< Likewise for standard error.
  const File* keep = nullptr;    ///< Stays open in the child, as kKeptDescriptor.
};

inline constexpr int kKeptDescriptor = 3;

/// Starts a child in a session of its own, so that the terminal's Ctrl-C does not reach it.
/// Returns once the program is loaded. The caller must wait for the child.
Result<pid_t> spawn(const Launch& launch);

/// As spawn, but the process is nobody's child and outlives this one.
Result<> spawn_detached(const Launch& launch);

/// Runs a program to its end, and gives its standard output. Fails unless it exits with 0.
Result<std::string> capture_output(const std::vector<std::string>& command);

/// Turns a status from waitpid(2) into a shell's: 128 + N for death by signal N.
int exit_code_of(int wait_status);

struct Pipe {
  File reader;
  File writer;

  static Result<Pipe> open();
};

/// Joins words into a bash command that passes each on exactly as it is.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace tuppence
