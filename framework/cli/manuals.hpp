// Documents that the build generates from the commands' declarations, so that none can fall behind.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace flockfit::cli {

[[nodiscard]] std::string man_page(const std::vector<Command>& commands);
[[nodiscard]] std::string bash_completion(const std::vector<Command>& commands);

}  // namespace flockfit::cli
