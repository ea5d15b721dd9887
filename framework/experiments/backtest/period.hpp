#pragma once

#include <optional>

#include "data/series/series.hpp"
#include "experiments/backtest/backtest.hpp"
#include "tune/final_model.hpp"

namespace flockfit::experiments {

/// Forecasts from consecutive origins, by origin and then by step.
struct Forecasts {
  std::vector<data::ForecastCase> cases;
  std::vector<double> predicted;
  /// The model's `error_scales`.
  std::vector<double> scales;
  /// The model's lower bound at each origin.
  std::vector<double> floors;
  /// These two are filled in for a whole period, since an interval depends on the errors before it.
  std::vector<double> lower;
  std::vector<double> upper;
  /// The model after the last value, if the forecasts reach the end of the series.
  std::optional<model::Model> last_model;

  void append(Forecasts later);
};

/// The part of a backtest between two retunings: the target's values from `first` up to `end`.
class Period {
 public:
  /// Searches and calibrates on the window that ends before `first`. With `origin_hour`, it forecasts once a day.
  Period(const tune::FitPlan& whole, const search::Context& context, std::size_t first, std::size_t end,
         std::size_t window, std::optional<double> origin_hour);

  /// After an interruption, `forecast` must not be called.
  [[nodiscard]] bool was_interrupted() const { return retuning_.search.stopped_by == Stop::interrupted; }

  /// Forecasts from the origin before each value, and then learns that value. The best candidate that can be solved in
  /// every window is used, and `retuning` and `warnings` then describe it. A stop request cuts it short.
  /// At most `at_once` windows are held in memory together.
  [[nodiscard]] Forecasts forecast(std::size_t at_once);

  [[nodiscard]] const Retuning& retuning() const { return retuning_; }
  [[nodiscard]] const Notes& warnings() const { return warnings_; }

 private:
  [[nodiscard]] Forecasts forecast_from(const tune::FinalModel& start, std::size_t at_once);

  void add_intervals(model::Model model, Forecasts& forecasts) const;

  /// Starts from a factorization of its own, so that several calls can run side by side.
  [[nodiscard]] Forecasts slide(const tune::FinalModel& start, std::size_t first, std::size_t end) const;

  const data::Series& series_;
  std::size_t first_;
  std::size_t end_;
  std::size_t window_;
  std::optional<double> origin_hour_;
  const tune::FitPlan plan_;
  /// Either an ensemble, or the winner of a race with its calibration.
  std::optional<tune::FinalModel> ensemble_;
  tune::Tuned tuned_;
  std::optional<tune::Calibration> calibration_;
  Retuning retuning_;
  Notes warnings_;
};

}  // namespace flockfit::experiments
