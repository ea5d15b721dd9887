#pragma once

#include <cstddef>
#include <string>
#include <vector>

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

/// Of `backtest`.
struct BacktestResult {
  /// As it stands after the last row. Its schema has the target's name, and prints times.
  model::Model model;
  /// Values of the series.
  std::size_t rows = 0;
  std::size_t train_rows = 0;
  std::size_t test_rows = 0;
  std::size_t window = 0;
  /// Each forecast's row, time, origin, step and actual value, by origin and then by step. It has no features.
  data::Samples forecasts;
  Vector predicted;
  /// Of each forecast's interval; NaN where validation left too few errors for one.
  Vector half_widths;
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

}  // namespace flockfit::experiments
