#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace flockfit::devtools {

struct PluginCheckRequest {
  /// The path of a library, or a plugin's name.
  std::string library;
  std::vector<std::filesystem::path> plugin_folders;
  /// For each check.
  double seconds = 30;
};

/// Runs each check of the plugin's kind in a process of its own, and gives `print` a line for each. Returns whether
/// all passed. Throws InputError if the library is no plugin.
[[nodiscard]] bool check_plugin(const PluginCheckRequest& request,
                                const std::function<void(const std::string&)>& print);

/// The child's side: `plugin probe LIBRARY CHECK`.
void probe_plugin(const PluginCheckRequest& request, const std::string& check);

}  // namespace flockfit::devtools
