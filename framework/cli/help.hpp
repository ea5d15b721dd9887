// The help, the man page and shell completion. All are generated from the commands' declarations.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace flockfit::cli {

[[nodiscard]] std::string general_help(const std::vector<Command>& commands);
[[nodiscard]] std::string command_help(const Command& command);
[[nodiscard]] std::string man_page(const std::vector<Command>& commands);
[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);

}  // namespace flockfit::cli
