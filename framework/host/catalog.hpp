#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "host/plugin.hpp"

namespace flockfit::host {

/// Finds plugins by name, and resolves the labels that were defined in it. Copies share the loaded libraries but not
/// the labels. Its const functions are safe on many threads.
class Catalog {
 public:
  /// Looks in `folders`, then in FLOCKFIT_PLUGIN_PATH, then among the installed plugins.
  /// `setting` is how the user gives `folders`, for the message about a missing plugin.
  explicit Catalog(std::vector<std::filesystem::path> folders = {}, std::string setting = "Runtime::plugin_folders");

  /// A copy that also has these plugins of the calling process, which hide any files of the same names.
  [[nodiscard]] Catalog with_plugins(std::span<const flockfit_descriptor* const> descriptors) const;

  /// The names of all plugins, sorted. Loads none.
  [[nodiscard]] std::vector<std::string> names() const;

  /// The plugin of any kind with this name. Throws InputError with the nearest name.
  [[nodiscard]] std::shared_ptr<const Plugin> load(const std::string& name) const;

  /// What a label or a plugin's name stands for. Throws InputError with the nearest name.
  [[nodiscard]] Configured resolve(PluginKind kind, const std::string& label) const;

  /// Throws InputError if the plugin or an option is wrong. A label may end with settings, as "de(population=20)" does.
  void define(PluginKind kind, const std::string& label, const std::string& plugin, const OptionValues& options);

  /// Resolves a label or a name, and defines it, so that `labels` lists it with the values of its options.
  Configured use(PluginKind kind, const std::string& label);

  /// A copy that knows these labels too.
  [[nodiscard]] Catalog with(const std::vector<Label>& labels) const;

  [[nodiscard]] bool defines(PluginKind kind, const std::string& label) const {
    return labels_.contains({kind, label});
  }

  /// The defined labels, each with a value for every option.
  [[nodiscard]] std::vector<Label> labels() const;

 private:
  struct Libraries {
    std::mutex mutex;
    std::map<std::string, std::shared_ptr<const Plugin>> loaded;
  };

  /// Null if there is no such file.
  [[nodiscard]] std::shared_ptr<const Plugin> find(const std::string& name) const;
  [[nodiscard]] std::shared_ptr<const Plugin> load_as(PluginKind kind, const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names_of_kind(PluginKind kind) const;

  std::vector<std::filesystem::path> folders_;
  std::string setting_;
  std::shared_ptr<Libraries> libraries_ = std::make_shared<Libraries>();
  std::map<std::string, std::shared_ptr<const Plugin>> in_memory_;
  std::map<std::pair<PluginKind, std::string>, Configured> labels_;
};

}  // namespace flockfit::host
