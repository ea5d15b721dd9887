#pragma once

#include <string>
#include <vector>

namespace flockfit::cli {

/// Runs the command that these arguments name, reports any error, and returns the exit status.
[[nodiscard]] int run_program(std::vector<std::string> arguments);

}  // namespace flockfit::cli
