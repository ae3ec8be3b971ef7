// Programs that we talk to, such as ssh and sbatch. Calls block, but never beyond their patience.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "base/host.h"
#include "net/stream.h"

namespace tuppence {

struct Program {
  std::vector<std::string> words;  ///< The first is looked up in the PATH of `environment`.
  Environment environment;         ///< All that it gets.
};

/// As a shell would find it.
std::optional<fs::path> find_program(const std::string& name, const Environment& environment);

/// Its standard input and output. Once it has exited, a read fails with the end of what it wrote on
/// standard error. Destroying the stream ends it.
Result<std::unique_ptr<Stream>> talk_to(const Program& program);

struct Finished {
  int exit_code = 0;
  std::string output;
  std::string errors;
};

/// Any exit code is a success here. A program that is not installed is ErrorKind::kNotFound.
Result<Finished> run_to_end(const Program& program, std::string_view input,
                            const Patience& patience);

}  // namespace tuppence
