#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/names.hpp"
#include "devtools/devtools.hpp"
#include "devtools/plugin_check/check.hpp"
#include "devtools/plugin_check/child_process.hpp"

namespace flockfit::devtools {
namespace {

/// Even loading runs the plugin's code, so the parent learns its kind from a child too.
constexpr const char* loading_check = "load";

/// The first letter of a child's answer.
constexpr char passed_mark = '+';
constexpr char failed_mark = '-';

std::vector<Check> checks_for(PluginKind kind) {
  constexpr std::array by_kind{optimizer_checks, kernel_checks, encoding_checks, problem_checks};
  return by_kind.at(static_cast<std::size_t>(kind))();
}

/// Each way to change one flag or choice from its default.
std::vector<OptionValues> other_choices(const host::Plugin& plugin) {
  std::vector<OptionValues> all;
  for (const host::Option& option : plugin.options) {
    if (const auto* on = std::get_if<bool>(&option.default_value)) all.push_back({{option.name, !*on}});
    for (const std::string& choice : option.choices) {
      if (OptionValue(choice) != option.default_value) all.push_back({{option.name, choice}});
    }
  }
  return all;
}

std::string run_check(host::Catalog& catalog, const host::Plugin& plugin, const Check& check) {
  const auto run_with = [&](const OptionValues& options) {
    catalog.define(plugin.kind, plugin.name, plugin.name, options);
    return check.run({catalog, catalog.resolve(plugin.kind, plugin.name), options});
  };
  std::string seen = run_with({});
  if (!check.with_every_choice) return seen;
  for (const OptionValues& options : other_choices(plugin)) {
    try {
      run_with(options);
    } catch (const InputError&) {
      continue;  // A plugin may refuse a choice that needs other options too.
    } catch (const Failure& defect) {
      throw Failure("with {} = {}, {}", options.begin()->first, host::to_text(options.begin()->second), defect.what());
    }
  }
  return seen;
}

std::string probe(const PluginCheckRequest& request, const std::string& name) {
  std::vector<std::filesystem::path> folders = request.plugin_folders;
  std::string plugin_name = request.library;
  if (!host::is_plugin_name(request.library)) {
    const std::filesystem::path library = std::filesystem::absolute(request.library);
    plugin_name = host::Plugin(library).name;
    if (library.extension() != ".so") throw InputError("{} must be named {}.so", request.library, plugin_name);
    folders.insert(folders.begin(), library.parent_path());
  }
  host::Catalog catalog(folders, "--plugin-dir");
  const auto plugin = catalog.load(plugin_name);
  if (name == loading_check) {
    return fmt::format("{} {} {}, from {}", name_of(plugin->kind), plugin->name, plugin->version,
                       plugin->path.lexically_normal().string());
  }
  const std::vector<Check> checks = checks_for(plugin->kind);
  const auto check = std::ranges::find(checks, name, &Check::name);
  if (check == checks.end()) throw InputError("there is no check '{}'", name);
  return run_check(catalog, *plugin, *check);
}

ChildResult probe_in_child(const PluginCheckRequest& request, const std::string& check) {
  std::vector<std::string> arguments{"plugin", "probe", "--threads", "1"};
  for (const auto& folder : request.plugin_folders) arguments.push_back("--plugin-dir=" + folder.string());
  arguments.insert(arguments.end(), {"--", request.library, check});
  return run_child(std::move(arguments), request.seconds);
}

}  // namespace

bool check_plugin(const PluginCheckRequest& request, const std::function<void(const std::string&)>& print) {
  if (!(request.seconds > 0)) throw InputError("--seconds is {}, but must be above 0", request.seconds);
  const ChildResult loaded = probe_in_child(request, loading_check);
  if (!loaded.failure.empty()) throw Failure("{} cannot be loaded: {}", request.library, loaded.failure);
  const std::string title = loaded.answer.substr(1);
  if (loaded.answer.front() == failed_mark) throw InputError("{}", title);
  print(title);

  const std::vector<Check> checks = checks_for(value_named<PluginKind>(title.substr(0, title.find(' '))));
  std::size_t passed = 0;
  for (const Check& check : checks) {
    const ChildResult result = probe_in_child(request, check.name);
    const bool ok = result.failure.empty() && result.answer.front() == passed_mark;
    passed += ok ? 1 : 0;
    print(fmt::format("  {:<6}  {:<12}  {}", ok ? "ok" : "FAILED", check.name,
                      result.failure.empty() ? result.answer.substr(1) : result.failure));
    if (result.timed_out) break;  // Each of the others would most likely take as long.
  }
  print(fmt::format("{} of {} checks passed.", passed, checks.size()));
  return passed == checks.size();
}

void probe_plugin(const PluginCheckRequest& request, const std::string& check) {
  bind_to_parent();
  try {
    answer_parent(passed_mark + probe(request, check));
  } catch (const std::exception& defect) {
    answer_parent(failed_mark + std::string(defect.what()));
  }
}

}  // namespace flockfit::devtools
