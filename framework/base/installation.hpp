#pragma once

#include <filesystem>
#include <string_view>

namespace flockfit {

[[nodiscard]] std::string_view version();

[[nodiscard]] std::filesystem::path program_path();

/// Where the program's own shared libraries are, plugins included. Relative to the program, so a tree can be moved.
[[nodiscard]] std::filesystem::path library_folder();

/// Where templates and the report's assets are.
[[nodiscard]] std::filesystem::path share_folder();

}  // namespace flockfit
