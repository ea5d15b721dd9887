#pragma once

#include <filesystem>

namespace flockfit {

/// The address of `symbol` in a shared library, or null if it has none. The library keeps its symbols to itself and
/// stays loaded until the process ends. Throws Failure, with the loader's reason, if it cannot be opened.
[[nodiscard]] void* load_symbol(const std::filesystem::path& library, const char* symbol);

}  // namespace flockfit
