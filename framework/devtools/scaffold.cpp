#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "devtools/devtools.hpp"
#include "io/files.hpp"

namespace flockfit::devtools {
namespace {

namespace fs = std::filesystem;

std::map<std::string, std::string> filled_templates(const NewPlugin& request) {
  std::map<std::string, std::string> files;
  for (const std::string& part : {std::string("common"), request.kind}) {
    for (const auto& entry : fs::directory_iterator(share_folder() / "templates" / part)) {
      files[entry.path().filename()] = boost::replace_all_copy(read_file(entry), "@NAME@", request.name);
    }
  }
  return files;
}

std::string shell_word(const fs::path& path) {
  const std::string text = path.string();
  const auto plain = [](char letter) { return letter == '/' || letter == '.' || host::is_plugin_name({&letter, 1}); };
  return std::ranges::all_of(text, plain) ? text : "'" + boost::replace_all_copy(text, "'", R"('\'')") + "'";
}

/// There is one for each kind of plugin, and a second optimizer, for several objectives.
void require_template(const std::string& name) {
  const std::vector<std::string> templates{"optimizer", "pareto", "kernel", "encoding", "problem"};
  if (std::ranges::count(templates, name) == 0)
    throw InputError("'{}' is not known. {}", name, suggest(name, templates));
}

void require_free_name(const NewPlugin& request, const host::Catalog& catalog) {
  if (!host::is_plugin_name(request.name) || request.name.starts_with('-')) {
    throw InputError("the name '{}' must consist of letters, digits, - and _", request.name);
  }
  if (std::ranges::count(catalog.names(), request.name) > 0 && !request.force) {
    throw InputError("there is a plugin '{}' already, which the new one would hide. Choose another name.",
                     request.name);
  }
}

void require_free_place(const fs::path& folder, const std::map<std::string, std::string>& files, bool force) {
  if (fs::exists(folder) && !fs::is_directory(folder)) {
    throw InputError("{} is a file. Choose a folder with --out.", folder.string());
  }
  for (const auto& [name, content] : files) {
    if (!fs::exists(folder / name) || force) continue;
    throw InputError("{} exists. Choose another folder with --out, or replace it with --force.",
                     (folder / name).string());
  }
}

}  // namespace

std::string create_plugin_project(const NewPlugin& request, const host::Catalog& catalog) {
  require_template(request.kind);
  require_free_name(request, catalog);
  const fs::path folder = request.folder.empty() ? fs::path(request.name) : request.folder;
  const auto files = filled_templates(request);
  require_free_place(folder, files, request.force);

  fs::create_directories(folder);
  std::string steps = fmt::format(
      "Wrote {0}, which works as it stands. To build and test it:\n\n"
      "  cmake -S {1} -B {2} -DCMAKE_PREFIX_PATH={3}\n"
      "  cmake --build {2}\n"
      "  flockfit plugin check {4}\n",
      (folder / "plugin.cpp").string(), shell_word(folder), shell_word(folder / "build"),
      shell_word(own_binary().parent_path().parent_path()), shell_word(folder / "build" / (request.name + ".so")));
  for (const auto& [name, content] : files) {
    const fs::path file = folder / name;
    write_file(file, content);
    // A template's pipeline is named after the command that takes it.
    if (file.extension() != ".toml") continue;
    steps += fmt::format("  flockfit {} {} --plugin-dir {}\n", file.stem().string(), shell_word(file),
                         shell_word(folder / "build"));
  }
  return steps;
}

}  // namespace flockfit::devtools
