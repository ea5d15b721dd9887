#include "host/catalog.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/names.hpp"
#include "numerics/instruction_level.hpp"

namespace flockfit::host {
namespace {

/// The subfolders whose code this processor can run, the fastest first.
std::vector<std::string> runnable_levels() {
  const std::array<std::string, 3> levels{"x86-64-v4", "x86-64-v3", ""};
  return {std::find(levels.begin(), levels.end() - 1, numerics::instruction_level()), levels.end()};
}

}  // namespace

Catalog::Catalog(std::vector<std::filesystem::path> folders, std::string setting)
    : folders_(std::move(folders)), setting_(std::move(setting)) {
  for (const auto& folder : folders_) {
    if (!std::filesystem::is_directory(folder))
      throw InputError("the plugin folder {} does not exist", folder.string());
  }
  if (const char* listed = std::getenv("FLOCKFIT_PLUGIN_PATH")) {
    for (const std::string& folder : split(listed, ':')) {
      // In PATH an empty entry means the working directory, from which nothing is ever loaded.
      if (!folder.empty()) folders_.emplace_back(folder);
    }
  }
  folders_.push_back(library_folder() / "plugins");
}

Catalog Catalog::with_plugins(std::span<const flockfit_descriptor* const> descriptors) const try {
  Catalog catalog = *this;
  for (const flockfit_descriptor* descriptor : descriptors) {
    const auto plugin = std::make_shared<const Plugin>(descriptor);
    catalog.in_memory_[plugin->name] = plugin;
  }
  return catalog;
} catch (const InputError& problem) {
  throw InputError("a plugin of this process is not usable: {}", problem.what());
}

std::vector<std::string> Catalog::names() const {
  std::set<std::string> found;
  for (const auto& [name, plugin] : in_memory_) found.insert(name);
  for (const auto& folder : folders_) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
      if (entry.path().extension() == ".so") found.insert(entry.path().stem());
    }
  }
  return {found.begin(), found.end()};
}

std::shared_ptr<const Plugin> Catalog::find(const std::string& name) const {
  if (!is_plugin_name(name)) return nullptr;
  if (const auto own = in_memory_.find(name); own != in_memory_.end()) return own->second;
  const std::scoped_lock lock(libraries_->mutex);
  std::shared_ptr<const Plugin>& plugin = libraries_->loaded[name];
  if (plugin) return plugin;
  for (const auto& folder : folders_) {
    for (const std::string& level : runnable_levels()) {
      const auto library = folder / level / (name + ".so");
      if (std::filesystem::exists(library)) return plugin = std::make_shared<const Plugin>(library);
    }
  }
  return nullptr;
}

std::shared_ptr<const Plugin> Catalog::load(const std::string& name) const {
  if (auto plugin = find(name)) return plugin;
  throw InputError("there is no plugin '{}'. {}", name, suggest(name, names()));
}

std::shared_ptr<const Plugin> Catalog::load_as(PluginKind kind, const std::string& name) const {
  if (auto plugin = find(name); plugin && plugin->kind == kind) return plugin;
  throw InputError("there is no {} '{}'. {} Plugins of your own need {}, or FLOCKFIT_PLUGIN_PATH.", name_of(kind), name,
                   suggest(name, names_of_kind(kind)), setting_);
}

std::vector<std::string> Catalog::names_of_kind(PluginKind kind) const {
  std::set<std::string> found;
  for (const auto& [key, configured] : labels_) {
    if (key.first == kind) found.insert(key.second);
  }
  for (const std::string& name : names()) {
    try {
      if (load(name)->kind == kind) found.insert(name);
    } catch (const InputError&) {
      continue;  // A library that cannot be loaded is not worth suggesting.
    }
  }
  return {found.begin(), found.end()};
}

void Catalog::define(PluginKind kind, const std::string& label, const std::string& plugin,
                     const OptionValues& options) {
  // A label follows the rules for a plugin's name. It names no file, so it may also have non-ASCII letters: α-GWO.
  std::string stem = label.ends_with(')') ? label.substr(0, label.find('(')) : label;
  std::ranges::replace_if(
      stem, [](unsigned char byte) { return byte >= 0x80; }, 'a');
  if (!is_plugin_name(stem)) throw InputError("the label '{}' must consist of letters, digits, - and _", label);
  labels_.insert_or_assign({kind, label}, Configured(label, load_as(kind, plugin), options));
}

Configured Catalog::use(PluginKind kind, const std::string& label) {
  return labels_.emplace(std::pair(kind, label), resolve(kind, label)).first->second;
}

Catalog Catalog::with(const std::vector<Label>& labels) const {
  Catalog catalog = *this;
  for (const Label& label : labels) catalog.define(label.kind, label.name, label.plugin, label.options);
  return catalog;
}

Configured Catalog::resolve(PluginKind kind, const std::string& label) const {
  const auto found = labels_.find({kind, label});
  return found != labels_.end() ? found->second : Configured(label, load_as(kind, label));
}

std::vector<Label> Catalog::labels() const {
  std::vector<Label> all;
  all.reserve(labels_.size());
  for (const auto& [key, each] : labels_) all.push_back({key.first, each.label, each.plugin->name, each.options});
  return all;
}

}  // namespace flockfit::host
