#include "io/pipeline/reader.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "base/names.hpp"
#include "base/text.hpp"
#include "host/problem.hpp"
#include "io/files.hpp"
#include "io/pipeline/toml_document.hpp"
#include "io/pipeline/variables.hpp"
#include "tune/spec_check.hpp"

namespace flockfit::pipeline {
namespace {

void require_plugins_or_program(const ProblemOptions& problem, const TomlDocument& document,
                                const host::Catalog& catalog) {
  const auto refuse_any = [&](std::initializer_list<const char*> keys, const char* complaint) {
    for (const char* key : keys) {
      if (document.root().at_path(key)) throw tune::KeyError(key, complaint);
    }
  };
  if (problem.timeout < 0) throw tune::KeyError("problem.timeout", "must be a positive number of seconds");
  if (!problem.variables.empty()) {
    return refuse_any({"problem.name", "problem.dimensions"},
                      "is for a problem plugin, and cannot go with [variables]");
  }
  if (problem.names.empty()) {
    throw tune::KeyError("problem", "needs a name, such as name = \"rastrigin\", or [variables.NAME] for a program");
  }
  refuse_any({"problem.objectives", "problem.constraints", "problem.timeout"},
             "is for a program with [variables]. A plugin's own options go under [problem.NAME].");
  tune::require_plugins("problem.name", problem.names, PluginKind::problem, catalog);
  if (std::set(problem.dimensions.begin(), problem.dimensions.end()).size() < problem.dimensions.size()) {
    throw tune::KeyError("problem.dimensions", "has a number twice");
  }
}

void require_valid_comparison(const Pipeline& pipeline, const host::Catalog& catalog) {
  const CompareOptions& compare = *pipeline.compare;
  tune::require_plugins("compare.optimizers", compare.optimizers, PluginKind::optimizer, catalog);
  if (compare.negligible.value_or(0) < 0) throw tune::KeyError("compare.negligible", "must not be negative");
  if (!compare.targets.empty() && compare.targets.size() != compare.tables.size()) {
    throw tune::KeyError("compare.targets", "must name a column for each of compare.tables");
  }
  if (!compare.tables.empty() && !pipeline.data.test_path.empty()) {
    throw tune::KeyError("compare.tables", "cannot share one data.test_path");
  }
  if (compare.indicator && !pipeline.problem) throw tune::KeyError("compare.indicator", "is for problems");
  if (compare.budgets.empty()) return;
  if (!pipeline.problem || compare.budgets.size() != pipeline.problem->dimensions.size()) {
    throw tune::KeyError("compare.budgets", "must have a number of evaluations for each of problem.dimensions");
  }
  try {
    for (const std::size_t budget : compare.budgets) {
      tune::require_in_range("search.evaluations", static_cast<double>(budget));
    }
  } catch (const tune::KeyError& error) {
    throw tune::KeyError("compare.budgets", error.complaint);
  }
}

void require_problem_alone(const Pipeline& pipeline, const TomlDocument& document, const host::Catalog& catalog) {
  require_plugins_or_program(*pipeline.problem, document, catalog);
  for (const char* key : {"data",
                          "series",
                          "validation",
                          "model",
                          "ensemble",
                          "search.effort",
                          "search.prior",
                          "parameters",
                          "search.kernel",
                          "search.encodings",
                          "search.objectives",
                          "search.rows",
                          "search.deciding_rows",
                          "search.distinct",
                          "search.parameter_penalty",
                          "search.feature_penalty",
                          "search.feature_costs",
                          "search.moves",
                          "search.refine",
                          "search.bare",
                          "compare.tables"}) {
    if (document.root().at_path(key)) throw tune::KeyError(key, "is for tables, and cannot go with [problem]");
  }
  if (pipeline.search.expand_bounds) {
    throw tune::KeyError("search.expand_bounds", "is for tables: a problem sets its own box");
  }
}

/// Throws InputError for an unknown plugin name, and for keys that contradict each other.
void require_consistent(const Pipeline& pipeline, const TomlDocument& document, const host::Catalog& catalog) try {
  if (pipeline.problem) {
    require_problem_alone(pipeline, document, catalog);
  } else if (pipeline.data.path.empty() && (!pipeline.compare || pipeline.compare->tables.empty())) {
    throw InputError("{} names no table. Add [data] with path = \"table.csv\", or [problem] with a name.",
                     document.file().string());
  }
  tune::require_valid(pipeline, catalog);
  if (pipeline.compare) require_valid_comparison(pipeline, catalog);
} catch (const tune::KeyError& error) {
  document.refuse(*document.root().at_path(error.key).node(), error.key, error.complaint);
}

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

/// A problem's data is found from the pipeline's folder, as a table is. The saved pipeline then has the whole path.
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
  host::Catalog with_defaults = catalog;
  with_defaults.define(label.kind, label.name, label.plugin, {});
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

/// A suite of which no member is named stands for them all.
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
      // Only the variants of a sweep have settings in their names.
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
