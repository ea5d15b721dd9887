#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "data/options.hpp"
#include "tune/plan.hpp"
#include "tune/results.hpp"

namespace flockfit::experiments {

/// One search of a backtest, on the window that ends at `origin`.
struct Retuning {
  double origin = 0;
  std::string kernel;
  /// "level" or "change".
  std::string form;
  tune::SearchResult search;
};

struct BacktestResult {
  /// The model after it has learned the last row.
  model::Model model;
  /// The number of values in the series.
  std::size_t rows = 0;
  std::size_t train_rows = 0;
  std::size_t test_rows = 0;
  std::size_t window = 0;
  /// Each forecast's row, time, origin, step and actual value, by origin and then by step. It has no features.
  data::Samples forecasts;
  model::Bounded bounded;
  double level = 0.9;
  /// The share of the actual values that lie in their intervals.
  double coverage = 0;
  model::Errors test;
  /// For each step of the horizon.
  std::vector<model::Errors> by_step;
  /// Ridge regression and the mean learn from the training rows only.
  std::vector<tune::Baseline> baselines;
  /// At least one.
  std::vector<Retuning> retunings;
  Notes notes;
  Notes warnings;
  double seconds = 0;
};

/// Forecasts from each origin of a series' test period with a model of the window before it. `options` says which
/// origins those are, and how often the search is repeated. Absent after a stop request.
[[nodiscard]] std::optional<BacktestResult> backtest(const tune::FitPlan& plan, const data::SeriesOptions& options,
                                                     const search::Context& context);

}  // namespace flockfit::experiments
