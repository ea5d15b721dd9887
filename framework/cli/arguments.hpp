#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace flockfit::cli {

/// `arguments` are those after the command's name. Throws InputError if they do not fit its declaration.
[[nodiscard]] Invocation parse_arguments(const Command& command, const std::vector<std::string>& arguments);

}  // namespace flockfit::cli
