#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace flockfit::cli {

/// "flockfit predict MODEL DATA".
[[nodiscard]] std::string usage(const Command& command);

/// "--out DIR".
[[nodiscard]] std::string usage(const Option& option);

[[nodiscard]] std::string general_help(const std::vector<Command>& commands);
[[nodiscard]] std::string command_help(const Command& command);

}  // namespace flockfit::cli
