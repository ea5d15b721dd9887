#include "devtools/description.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/names.hpp"
#include "report/markup.hpp"

namespace flockfit::devtools {
namespace {

std::string abilities_of(const host::Plugin& plugin) {
  constexpr std::pair<const char*, const char*> known[] = {
      {FLOCKFIT_OPTIMIZER_GRADIENT, "needs gradients"},    {FLOCKFIT_OPTIMIZER_PARETO, "takes several objectives"},
      {FLOCKFIT_OPTIMIZER_BLIND, "ignores scores"},        {FLOCKFIT_KERNEL_GRADIENT, "has gradients"},
      {FLOCKFIT_KERNEL_FEATURE_MAP, "has a primal form"},  {FLOCKFIT_KERNEL_C_SOURCE, "exports to C"},
      {FLOCKFIT_ENCODING_STARTS, "proposes start points"}, {FLOCKFIT_ENCODING_GRADIENT, "has gradients"},
      {FLOCKFIT_PROBLEM_GRADIENT, "has gradients"},        {FLOCKFIT_PROBLEM_TEST_FUNCTION, "is a test function"},
      {FLOCKFIT_PROBLEM_CONSTRAINTS, "has constraints"},   {FLOCKFIT_PROBLEM_SUITE, "is a suite"}};
  std::vector<std::string> abilities;
  for (const auto& [extension, words] : known) {
    if (plugin.extension(extension) != nullptr) abilities.emplace_back(words);
  }
  return join(abilities, ", ");
}

/// The first line of a summary. Any further lines are details, such as formulas.
std::string headline_of(const host::Plugin& plugin) {
  return plugin.summary.substr(0, plugin.summary.find('\n'));
}

/// The details as a paragraph between these marks, or nothing.
std::string details_of(const host::Plugin& plugin, std::string_view before = "", std::string_view after = "") {
  const std::size_t end = plugin.summary.find('\n');
  return end == std::string::npos ? "" : fmt::format("\n{}{}\n{}", before, plugin.summary.substr(end + 1), after);
}

std::string reference_entry(const host::Plugin& plugin) {
  std::string text = fmt::format("\n### {}\n\n{}.", plugin.name, report::markdown_text(headline_of(plugin)));
  if (const std::string abilities = abilities_of(plugin); !abilities.empty()) text += " It " + abilities + ".";
  text += '\n';
  if (!plugin.citation.empty()) text += fmt::format("\nAfter {}.\n", report::markdown_text(plugin.citation));
  text += details_of(plugin, "```text\n", "```\n");
  if (plugin.options.empty()) return text;

  report::TextTable options{{{"Option", "Default", "Takes", "Meaning"}}};
  for (const host::Option& option : plugin.options) {
    options.rows.push_back({option.name, host::to_text(option.default_value), option.accepts(), option.help});
  }
  return text + '\n' + report::markdown_table(options);
}

}  // namespace

Plugins all_plugins(const host::Catalog& catalog, Notes& warnings) {
  Plugins plugins;
  for (const std::string& name : catalog.names()) {
    try {
      plugins.push_back(catalog.load(name));
    } catch (const InputError& problem) {
      warnings.emplace_back(problem.what());
    }
  }
  std::ranges::stable_sort(plugins, {}, [](const auto& plugin) { return plugin->kind; });
  return plugins;
}

std::string plugin_listing(const Plugins& plugins) {
  report::TextTable table{{{"kind", "name", "summary"}}};
  for (const auto& plugin : plugins) table.rows.push_back({name_of(plugin->kind), plugin->name, headline_of(*plugin)});
  return table.text();
}

std::string plugin_details(const host::Plugin& plugin) {
  const std::string kind = name_of(plugin.kind);
  std::string text = fmt::format("{} {} {}\n{}\n", kind, plugin.name, plugin.version, headline_of(plugin));
  const auto add_line = [&](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<9}  {}\n", label, value);
  };
  add_line("citation", plugin.citation);
  add_line("abilities", abilities_of(plugin));
  add_line("library", plugin.path.lexically_normal());
  text += details_of(plugin);
  if (plugin.options.empty()) return text + "\nIt has no options.\n";

  text += fmt::format("\n[{}.{}]\n", kind, plugin.name);
  for (const host::Option& option : plugin.options) {
    text += fmt::format("# {} ({})\n{} = {}\n", option.help, option.accepts(), option.name,
                        host::to_text(option.default_value));
  }
  return text;
}

std::string plugin_reference(const Plugins& plugins) {
  std::string text =
      "# Plugins\n\n"
      "`flockfit plugin list --markdown` writes this page from the plugins' own descriptors.\n"
      "A pipeline sets a plugin's options in the table `[KIND.NAME]`, such as `[optimizer.gwo]`.\n"
      "To add your own, see [Writing plugins](writing-plugins.md).\n";
  for (auto plugin = plugins.begin(); plugin != plugins.end(); ++plugin) {
    if (plugin == plugins.begin() || plugin[-1]->kind != (*plugin)->kind) {
      std::string heading = name_of((*plugin)->kind) + "s";
      heading.front() = static_cast<char>(std::toupper(heading.front()));
      text += fmt::format("\n## {}\n", heading);
    }
    text += reference_entry(**plugin);
  }
  return text;
}

}  // namespace flockfit::devtools
