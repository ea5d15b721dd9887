// Finds the files that were installed with this code, and loads shared libraries.
#pragma once

#include <filesystem>
#include <string_view>

namespace flockfit {

[[nodiscard]] std::string_view version();

/// The file that holds this code: the program in bin/, or the library in lib/.
[[nodiscard]] std::filesystem::path own_binary();

/// Where flockfit's own shared libraries are, plugins included. Relative to `own_binary`, so a tree can be moved.
[[nodiscard]] std::filesystem::path library_folder();

/// Where templates and the report's assets are.
[[nodiscard]] std::filesystem::path share_folder();

/// The address of `symbol` in a shared library, or null if it has none. The library keeps its symbols to itself and
/// stays loaded until the process ends. Throws Failure, with the loader's reason, if it cannot be opened.
[[nodiscard]] void* load_symbol(const std::filesystem::path& library, const char* symbol);

}  // namespace flockfit
