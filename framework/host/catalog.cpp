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

Catalog::Catalog(std::vector<std::filesystem::path> folders) : folders_(std::move(folders)) {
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

Catalog::Catalog(const Catalog& other) : folders_(other.folders_) {
  const std::scoped_lock lock(other.mutex_);
  loaded_ = other.loaded_;
  configured_ = other.configured_;
}

std::vector<std::string> Catalog::names() const {
  std::set<std::string> found;
  for (const auto& folder : folders_) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
      if (entry.path().extension() == ".so") found.insert(entry.path().stem());
    }
  }
  return {found.begin(), found.end()};
}

std::filesystem::path Catalog::locate(const std::string& name) const {
  if (!is_plugin_name(name)) return {};
  for (const auto& folder : folders_) {
    for (const std::string& level : runnable_levels()) {
      if (auto library = folder / level / (name + ".so"); std::filesystem::exists(library)) return library;
    }
  }
  return {};
}

std::shared_ptr<const Plugin> Catalog::load(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const Plugin>& plugin = loaded_[name];
  if (plugin) return plugin;
  const auto library = locate(name);
  if (library.empty()) throw InputError("there is no plugin '{}'. {}", name, suggest(name, names()));
  return plugin = std::make_shared<const Plugin>(library);
}

std::shared_ptr<const Plugin> Catalog::load_as(Kind kind, const std::string& name) const {
  if (!locate(name).empty() && load(name)->kind == kind) return load(name);
  throw InputError("there is no {} '{}'. {} Plugins of your own need --plugin-dir.", name_of(kind), name,
                   suggest(name, names_of_kind(kind)));
}

std::vector<std::string> Catalog::names_of_kind(Kind kind) const {
  std::set<std::string> found;
  for (const auto& [key, configured] : configured_) {
    if (key.first == kind) found.insert(key.second);
  }
  for (const std::string& name : names()) {
    try {
      if (load(name)->kind == kind) found.insert(name);
    } catch (const InputError&) {
      continue;  // A broken library is no suggestion.
    }
  }
  return {found.begin(), found.end()};
}

void Catalog::define(Kind kind, const std::string& label, const std::string& plugin, const OptionValues& options) {
  if (!is_plugin_name(label)) throw InputError("the label '{}' must consist of letters, digits, - and _", label);
  const std::scoped_lock lock(mutex_);
  configured_.insert_or_assign({kind, label}, Configured(label, load_as(kind, plugin), options));
}

Configured Catalog::resolve(Kind kind, const std::string& label) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = configured_.find({kind, label}); found != configured_.end()) return found->second;
  return configured_.emplace(std::pair{kind, label}, Configured(label, load_as(kind, label))).first->second;
}

std::vector<Configured> Catalog::in_use() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Configured> all;
  all.reserve(configured_.size());
  for (const auto& [key, configured] : configured_) all.push_back(configured);
  return all;
}

}  // namespace flockfit::host
