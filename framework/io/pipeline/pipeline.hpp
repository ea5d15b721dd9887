#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/keys.hpp"
#include "data/options.hpp"
#include "host/catalog.hpp"

namespace flockfit::pipeline {

/// A list that is written as a plain value if it has one item.
template <class Item>
struct OneOrMore : std::vector<Item> {
  using std::vector<Item>::vector;
};

enum class ControlTest { rank_sum, signed_rank };
inline std::vector<std::string> names_of(ControlTest) {
  return {"rank-sum", "signed-rank"};
}

enum class Indicator { hypervolume, igd };
inline std::vector<std::string> names_of(Indicator) {
  return {"hypervolume", "igd"};
}

struct CompareOptions {
  /// Empty: the search's optimizer alone.
  std::vector<std::string> optimizers;
  std::size_t repeats = 20;
  /// Empty: the first optimizer.
  std::string control;
  ControlTest test = ControlTest::rank_sum;
  std::optional<Indicator> indicator;
  std::optional<double> negligible;
  bool redraw = false;
  /// A budget for each of `ProblemOptions::dimensions`.
  std::vector<std::size_t> budgets;
  std::vector<std::filesystem::path> tables;
  /// Empty, or a column for each table.
  std::vector<std::string> targets;
};

template <class Keys>
void list_keys(CompareOptions& options, Keys&& keys) {
  keys("optimizers", options.optimizers);
  keys("repeats", options.repeats);
  keys("control", options.control);
  keys("test", options.test);
  keys("indicator", options.indicator);
  keys("negligible", options.negligible);
  keys("redraw", options.redraw);
  keys("budgets", options.budgets);
  keys("tables", options.tables);
  keys("targets", options.targets);
}

/// An input of the user's program.
struct Variable {
  std::string name;
  std::optional<double> low;
  std::optional<double> high;
  bool integer = false;
  std::optional<double> start;
};

template <class Keys>
void list_keys(Variable& variable, Keys&& keys) {
  keys("low", variable.low);
  keys("high", variable.high);
  keys("integer", variable.integer);
  keys("start", variable.start);
}

/// Problem plugins, or with `variables` a program.
struct ProblemOptions {
  OneOrMore<std::string> names;
  /// Empty leaves it to the problem.
  OneOrMore<std::size_t> dimensions;
  std::vector<double> reference;

  std::vector<Variable> variables;
  /// How many objectives the program returns. 0 means not set, which is one.
  std::size_t objectives = 0;
  std::size_t constraints = 0;
  /// The seconds that the program may take for one point. 0 is no limit.
  double timeout = 0;
};

template <class Keys>
void list_keys(ProblemOptions& options, Keys&& keys) {
  keys("name", options.names);
  keys("dimensions", options.dimensions);
  keys("reference", options.reference);
  keys("objectives", options.objectives);
  keys("constraints", options.constraints);
  keys("timeout", options.timeout);
}

/// An option of a label that `compare` gives each of several values in turn. The label itself has the first.
struct Sweep {
  PluginKind kind = PluginKind::optimizer;
  std::string label;
  std::string option;
  std::vector<OptionValue> values;
  /// True if the user wrote no list, but named a suite without choosing one of its functions.
  bool implied = false;
};

/// A pipeline file: a spec, and what to apply it to.
struct Pipeline : FitSpec {
  data::DataOptions data;
  std::optional<data::SeriesOptions> series;
  std::optional<CompareOptions> compare;
  std::optional<ProblemOptions> problem;
  std::vector<Sweep> sweeps;

  [[nodiscard]] FitSpec& spec() { return *this; }
};

/// The options of an optional table, which are created if it is absent.
template <class Options>
Options& present(std::optional<Options>& options) {
  return options ? *options : options.emplace();
}

/// Calls tables(name, is_present, list) for each table that has fixed keys. list(keys) then calls keys(name, field) for
/// each of them, and makes the table present.
template <class Tables>
void list_tables(Pipeline& pipeline, Tables&& tables) {
  const auto always = [&](const char* name, auto& options) {
    tables(name, true, [&](auto&& keys) { list_keys(options, keys); });
  };
  const auto optional = [&](const char* name, auto& options) {
    tables(name, options.has_value(), [&](auto&& keys) { list_keys(present(options), keys); });
  };
  tables("data", true, [&](auto&& keys) {
    list_keys(pipeline.data, keys);
    keys("scale", pipeline.scale);
  });
  optional("problem", pipeline.problem);
  optional("series", pipeline.series);
  always("validation", pipeline.validation);
  always("search", pipeline.search);
  always("model", pipeline.model);
  optional("ensemble", pipeline.ensemble);
  optional("compare", pipeline.compare);
  optional("islands", pipeline.islands);
  tables("report", true, [&](auto&& keys) { keys("grid", pipeline.landscape_grid); });
}

/// TOML that reads back as this pipeline from any folder, with a table for each of its labels.
[[nodiscard]] std::string to_toml(Pipeline pipeline, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
