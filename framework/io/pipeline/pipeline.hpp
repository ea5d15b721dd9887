#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/keys.hpp"
#include "data/options.hpp"
#include "host/catalog.hpp"

namespace flockfit::pipeline {

struct CompareOptions {
  /// Empty: the search's optimizer alone.
  std::vector<std::string> optimizers;
  std::size_t repeats = 20;
};

template <class Keys>
void list_keys(CompareOptions& options, Keys&& keys) {
  keys("optimizers", options.optimizers);
  keys("repeats", options.repeats);
}

struct ProblemOptions {
  std::string name;
  /// 0 leaves it to the problem.
  std::size_t dimensions = 0;
};

template <class Keys>
void list_keys(ProblemOptions& options, Keys&& keys) {
  keys("name", options.name);
  keys("dimensions", options.dimensions);
}

/// A pipeline file: a spec, and what to apply it to.
struct Pipeline : FitSpec {
  data::DataOptions data;
  std::optional<data::SeriesOptions> series;
  std::optional<CompareOptions> compare;
  std::optional<ProblemOptions> problem;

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
  optional("compare", pipeline.compare);
  optional("islands", pipeline.islands);
  tables("report", true, [&](auto&& keys) { keys("grid", pipeline.landscape_grid); });
}

/// TOML that reads back as this pipeline from any folder, with a table for each of its labels.
[[nodiscard]] std::string to_toml(Pipeline pipeline, const host::Catalog& catalog);

}  // namespace flockfit::pipeline
