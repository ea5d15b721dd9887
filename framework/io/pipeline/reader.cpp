#include "io/pipeline/reader.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "host/problem.hpp"
#include "io/files.hpp"
#include "io/pipeline/consistency.hpp"
#include "io/pipeline/toml_document.hpp"
#include "io/pipeline/variables.hpp"

namespace flockfit::pipeline {
namespace {

Range read_range(const TomlDocument& document, const toml::node& value, const std::string& key) {
  const toml::array* ends = value.as_array();
  const bool is_pair = ends != nullptr && ends->size() == 2;
  const Range range{(is_pair ? ends->front() : value).value_or(std::nan("")),
                    (is_pair ? ends->back() : value).value_or(std::nan(""))};
  if (!std::isfinite(range.low) || !std::isfinite(range.high)) {
    document.refuse(value, key, "must be a number, or a range [low, high]");
  }
  if (range.low > range.high) document.refuse(value, key, "must have its lower end first");
  return range;
}

/// TOML reads rbf.sigma as the key sigma in a table rbf. A flat key "rbf.sigma", which --set writes, overrides it.
void read_ranges(const TomlDocument& document, const toml::table& table, const std::string& prefix, Ranges& ranges) {
  for (const auto& [key, value] : table) {
    if (value.is_table()) read_ranges(document, *value.as_table(), prefix + std::string(key.str()) + ".", ranges);
  }
  for (const auto& [key, value] : table) {
    const std::string name = prefix + std::string(key.str());
    if (!value.is_table()) ranges[name] = read_range(document, value, "parameters." + name);
  }
}

OptionValue read_option(const TomlDocument& document, const toml::node& value, const std::string& key) {
  if (value.is_boolean()) return value.as_boolean()->get();
  if (value.is_integer()) return value.as_integer()->get();
  if (value.is_floating_point()) return value.as_floating_point()->get();
  if (!value.is_array()) return document.spelling(value, key);
  std::vector<std::string> items;
  for (const toml::node& item : *value.as_array()) items.push_back(document.spelling(item, key));
  return items;
}

/// Makes a problem's `data` option absolute. Like data.path, it is relative to the pipeline's folder.
void locate_problem_data(const TomlDocument& document, const toml::table& table, const std::string& plugin,
                         const host::Catalog& catalog, OptionValues& options) {
  if (!table.contains("data") || std::ranges::count(catalog.names(), plugin) == 0) return;
  if (catalog.load(plugin)->extension(FLOCKFIT_PROBLEM_READS_DATA) == nullptr) return;
  if (table["data"].is_array()) throw InputError("data must be one path. For several, give each a label of its own.");
  const std::string path = table["data"].value_or(std::string());
  if (path.empty()) return;
  options["data"] = std::filesystem::absolute(document.folder_of(*table.get("data")) / path).string();
}

/// The options of an optimizer or a problem that take one value and are given a list.
std::vector<Sweep> read_sweeps(const TomlDocument& document, const toml::table& table, const Label& label,
                               const host::Catalog& catalog) {
  std::vector<Sweep> sweeps;
  if (label.kind != PluginKind::optimizer && label.kind != PluginKind::problem) return sweeps;
  // Defining it in a copy gives the usual error for a plugin that is unknown or of another kind.
  host::Catalog(catalog).define(label.kind, label.name, label.plugin, {});
  for (const host::Option& option : catalog.load(label.plugin)->options) {
    const toml::array* items = table[option.name].as_array();
    if (items == nullptr || items->empty() || option.default_value.index() == FLOCKFIT_OPTION_LIST) continue;
    const std::string key = fmt::format("{}.{}.{}", name_of(label.kind), label.name, option.name);
    Sweep& sweep = sweeps.emplace_back(Sweep{label.kind, label.name, option.name});
    for (const toml::node& item : *items) sweep.values.push_back(option.checked(read_option(document, item, key), key));
    if (std::set(sweep.values.begin(), sweep.values.end()).size() < items->size()) {
      throw InputError("{} has a value twice", key);
    }
  }
  return sweeps;
}

/// If the pipeline names a suite but none of its functions, adds a sweep over all of them.
void add_whole_suites(Pipeline& pipeline, const TomlDocument& document, const host::Catalog& catalog) {
  for (const std::string& label : pipeline.problem->names) {
    const auto suite = host::suite_of(*catalog.resolve(PluginKind::problem, label).plugin);
    if (!suite || document.root()["problem"][label][suite->option]) continue;
    Sweep& sweep = pipeline.sweeps.emplace_back(Sweep{PluginKind::problem, label, suite->option, {}, true});
    for (const host::Suite::Member& member : suite->members) sweep.values.push_back(member.value);
  }
}

void define_labels(const TomlDocument& document, const toml::table& labels, PluginKind kind, host::Catalog& catalog,
                   std::vector<Sweep>& sweeps) {
  for (const auto& [label, table] : labels) {
    // [problem] has keys of its own beside its labels.
    if (kind == PluginKind::problem && !table.is_table()) continue;
    const std::string prefix = fmt::format("{}.{}", name_of(kind), label.str());
    if (!table.is_table()) {
      document.refuse(table, prefix,
                      fmt::format("must stand in a table named after its plugin, [{}.NAME]", name_of(kind)));
    }
    std::string plugin(label.str());
    OptionValues options;
    for (const auto& [name, value] : *table.as_table()) {
      const std::string key = fmt::format("{}.{}", prefix, name.str());
      if (name.str() == "plugin") {
        plugin = document.spelling(value, key);
      } else {
        options[std::string(name.str())] = read_option(document, value, key);
      }
    }
    try {
      // Brackets are reserved for the variants of a sweep, such as "de(population=20)".
      if (label.str().ends_with(')')) throw InputError("the label '{}' cannot have brackets", label.str());
      for (Sweep& sweep : read_sweeps(document, *table.as_table(), {kind, std::string(label.str()), plugin}, catalog)) {
        options[sweep.option] = sweep.values.front();
        sweeps.push_back(std::move(sweep));
      }
      locate_problem_data(document, *table.as_table(), plugin, catalog, options);
      catalog.define(kind, std::string(label.str()), plugin, options);
    } catch (const InputError& problem) {
      throw InputError("{}: {}", document.place_of(table), problem.what());
    }
  }
}

Pipeline read_document(const TomlDocument& document, host::Catalog& catalog) {
  Pipeline pipeline;
  KeyReader top(document, document.root(), "");
  top("seed", pipeline.seed);
  list_tables(pipeline, [&](const std::string& name, bool /*is_present*/, const auto& list) {
    const toml::table* table = top.take_table(name);
    if (table == nullptr) return;
    KeyReader keys(document, *table, name + ".");
    list(keys);
    for (const auto& [key, value] : *table) {
      if (name == "problem" && value.is_table()) keys.take(std::string(key.str()));
    }
    keys.refuse_unknown_keys();
  });
  if (const toml::table* tables = top.take_table("variables"))
    read_variables(document, *tables, present(pipeline.problem));
  if (const toml::table* ranges = top.take_table("parameters")) read_ranges(document, *ranges, "", pipeline.parameters);
  for (const PluginKind kind : {PluginKind::optimizer, PluginKind::kernel, PluginKind::encoding, PluginKind::problem}) {
    if (const toml::table* labels = top.take_table(name_of(kind)))
      define_labels(document, *labels, kind, catalog, pipeline.sweeps);
  }
  top.refuse_unknown_keys();
  pipeline.labels = catalog.labels();
  pipeline.automatic = !document.root().contains("search") && !pipeline.compare;
  return pipeline;
}

}  // namespace

Pipeline parse_pipeline(std::string_view text, const std::filesystem::path& file,
                        const std::vector<std::string>& settings, const host::Catalog& installed) {
  TomlDocument document(text, file);
  for (const std::string& setting : settings) document.set(setting);
  host::Catalog catalog = installed;
  Pipeline pipeline = read_document(document, catalog);
  require_consistent(pipeline, document, catalog);
  if (pipeline.problem) add_whole_suites(pipeline, document, catalog);
  return pipeline;
}

Pipeline read_pipeline(const std::filesystem::path& file, const std::vector<std::string>& settings,
                       const host::Catalog& installed) {
  return parse_pipeline(read_file(file), file, settings, installed);
}

Pipeline pipeline_for_table(const std::filesystem::path& table, std::vector<std::string> settings,
                            const host::Catalog& installed) {
  settings.insert(settings.begin(), text_setting("data.path", table.string()));
  return parse_pipeline("", table, settings, installed);
}

data::ReadOptions with_settings(data::ReadOptions options, const std::vector<std::string>& settings) {
  if (settings.empty()) return options;
  TomlDocument document("", {});
  for (const std::string& setting : settings) document.set(setting);
  KeyReader top(document, document.root(), "");
  const toml::table* table = top.take_table("data");
  top.refuse_unknown_keys();
  KeyReader keys(document, *table, "data.");
  list_keys(options, keys);
  keys.refuse_unknown_keys();
  return options;
}

std::string text_setting(std::string_view key, std::string_view text) {
  return fmt::format("{}={}", key, pipeline::quoted(text));
}

std::string texts_setting(std::string_view key, std::vector<std::string> texts) {
  for (std::string& text : texts) text = pipeline::quoted(text);
  return fmt::format("{}=[{}]", key, join(texts, ", "));
}

}  // namespace flockfit::pipeline
