#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "host/plugin.hpp"

namespace flockfit::host {

/// Finds plugins by name, loads each when it is first needed, and knows a pipeline's labels. Safe on many threads.
class Catalog {
 public:
  /// Looks in `folders`, then in FLOCKFIT_PLUGIN_PATH, then among the installed plugins.
  explicit Catalog(std::vector<std::filesystem::path> folders = {});
  Catalog(const Catalog& other);

  /// The names of all plugin files, sorted. Loads none.
  [[nodiscard]] std::vector<std::string> names() const;

  /// The plugin of any kind with this name. Throws InputError with the nearest name.
  [[nodiscard]] std::shared_ptr<const Plugin> load(const std::string& name) const;

  /// Takes in a [KIND.LABEL] table. Throws InputError if the plugin or an option is wrong.
  void define(Kind kind, const std::string& label, const std::string& plugin, const OptionValues& options);

  /// What a label or a plugin's name stands for. Throws InputError with the nearest name.
  [[nodiscard]] Configured resolve(Kind kind, const std::string& label) const;

  /// Everything defined or resolved so far.
  [[nodiscard]] std::vector<Configured> in_use() const;

 private:
  [[nodiscard]] std::filesystem::path locate(const std::string& name) const;
  [[nodiscard]] std::shared_ptr<const Plugin> load_as(Kind kind, const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names_of_kind(Kind kind) const;

  std::vector<std::filesystem::path> folders_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, std::shared_ptr<const Plugin>> loaded_;
  mutable std::map<std::pair<Kind, std::string>, Configured> configured_;
};

}  // namespace flockfit::host
