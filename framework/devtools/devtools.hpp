// The tools for authors of plugins: `plugin new`, `plugin check` and `plugin bench`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "host/catalog.hpp"
#include "io/pipeline/pipeline.hpp"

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

struct PluginCheckRequest {
  /// The path of a library, or a plugin's name.
  std::string library;
  std::vector<std::filesystem::path> plugin_folders;
  /// The time limit of each check.
  double seconds = 30;
};

/// Runs each check of the plugin's kind in a process of its own, and gives `print` a line for each. Returns whether
/// all passed. Throws InputError if the library is no plugin.
[[nodiscard]] bool check_plugin(const PluginCheckRequest& request,
                                const std::function<void(const std::string&)>& print);

/// The child's side: `plugin probe LIBRARY CHECK`.
void probe_plugin(const PluginCheckRequest& request, const std::string& check);

struct BenchRequest {
  /// Names or chains.
  std::vector<std::string> optimizers;
  std::size_t dimensions = 10;
  std::size_t evaluations = 5000;
  std::size_t repeats = 10;
  std::uint64_t seed = 0;
};

/// The comparison that `plugin bench` is short for: on every test function, with a new instance for each repeat.
[[nodiscard]] pipeline::Pipeline bench_pipeline(const BenchRequest& request, const host::Catalog& catalog);

}  // namespace flockfit::devtools
