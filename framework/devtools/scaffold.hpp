#pragma once

#include <filesystem>
#include <string>

#include "host/catalog.hpp"

namespace flockfit::devtools {

struct NewPlugin {
  std::string kind;
  std::string name;
  /// Empty: a folder with the plugin's name.
  std::filesystem::path folder;
  /// Allows it to replace files.
  bool force = false;
};

/// Writes a CMake project from the kind's template, and returns the commands that build and try it.
[[nodiscard]] std::string create_plugin_project(const NewPlugin& request, const host::Catalog& catalog);

}  // namespace flockfit::devtools
