// Reads the command line.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/command.h"

namespace tuppence {

struct Invocation {
  Command command;
  Arguments arguments;
};

/// `words` leaves out the program's name. Gives a Reply for --help and --version.
Result<std::variant<Invocation, Reply>> parse_command_line(std::vector<std::string> words);

}  // namespace tuppence
