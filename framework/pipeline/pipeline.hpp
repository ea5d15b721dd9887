#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/options.hpp"
#include "host/catalog.hpp"
#include "model/options.hpp"
#include "search/options.hpp"

namespace flockfit::pipeline {

inline constexpr const char* feature_count_objective = "feature-count";

/// In place of an optimizer's name, it turns a stage off.
inline constexpr const char* no_stage = "none";

/// The keys of [search] that apply when features are selected.
struct SelectionOptions {
  /// With one objective: what a feature costs, as a share of the target's spread.
  std::optional<double> feature_penalty;
  /// The optimizers that finish the search for subsets, and that tune each subset's parameters.
  std::string moves;
  std::string refine;
};

/// Empty fields take defaults that depend on the data.
struct SearchOptions {
  std::string optimizer;
  std::vector<std::string> kernel;
  std::vector<std::string> encodings;
  std::vector<std::string> objectives;
  search::Limits limits;
  bool expand_bounds = false;
  std::size_t repeats = 1;
  SelectionOptions selection;
  /// The sizes of the subsamples on which the search's rounds run.
  std::vector<std::size_t> rows;
  /// The size of a last subsample, on which the trials that are left are only compared.
  std::optional<std::size_t> deciding_rows;
  /// Whether rows that repeat another's features are left out of the search.
  std::optional<bool> distinct;
  /// The log-likelihood that each searched parameter has to add when trials are compared.
  std::optional<double> parameter_penalty;
};

template <class Keys>
void list_keys(SearchOptions& options, Keys&& keys) {
  keys("optimizer", options.optimizer);
  keys("kernel", options.kernel);
  keys("encodings", options.encodings);
  keys("objectives", options.objectives);
  list_keys(options.limits, keys);
  keys("expand_bounds", options.expand_bounds);
  keys("repeats", options.repeats);
  keys("rows", options.rows);
  keys("deciding_rows", options.deciding_rows);
  keys("distinct", options.distinct);
  keys("parameter_penalty", options.parameter_penalty);
  keys("feature_penalty", options.selection.feature_penalty);
  keys("moves", options.selection.moves);
  keys("refine", options.selection.refine);
}

/// Whether any of the search's encodings chooses features.
[[nodiscard]] bool selects_features(const SearchOptions& search, const host::Catalog& catalog);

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

struct ReportOptions {
  /// Scores a grid of this many points a side for the heat map; 0 interpolates the search's own scores.
  std::size_t grid = 0;
};

template <class Keys>
void list_keys(ReportOptions& options, Keys&& keys) {
  keys("grid", options.grid);
}

/// A checked pipeline. Its [KIND.LABEL] tables are in the catalog that it was read with.
struct Pipeline {
  std::uint64_t seed = 0;
  data::DataOptions data;
  data::ValidationOptions validation;
  /// Absent: what `fit` does.
  std::optional<SearchOptions> search;
  model::Ranges parameters;
  model::ModelOptions model;
  std::optional<data::SeriesOptions> series;
  std::optional<CompareOptions> compare;
  std::optional<ProblemOptions> problem;
  std::optional<search::IslandOptions> islands;
  ReportOptions report;
};

/// Calls tables(name, options) for each table that has fixed keys.
template <class Tables>
void list_tables(Pipeline& pipeline, Tables&& tables) {
  tables("data", pipeline.data);
  tables("problem", pipeline.problem);
  tables("series", pipeline.series);
  tables("validation", pipeline.validation);
  tables("search", pipeline.search);
  tables("model", pipeline.model);
  tables("compare", pipeline.compare);
  tables("islands", pipeline.islands);
  tables("report", pipeline.report);
}

/// A table's options, which are made if the table is absent.
template <class Options>
Options& present(Options& options) {
  return options;
}
template <class Options>
Options& present(std::optional<Options>& options) {
  return options ? *options : options.emplace();
}

}  // namespace flockfit::pipeline
