// Cuts a series into samples. A sample reads nothing after its origin, except its own target and the covariates that
// are known in advance.
#pragma once

#include <span>

#include "data/dataset.hpp"
#include "data/series/layout.hpp"

namespace flockfit::data {

/// A forecast's origin and lead time, which together identify a sample.
struct ForecastCase {
  TimeIndex origin = 0;
  std::size_t step = 1;

  [[nodiscard]] TimeIndex target() const { return origin + static_cast<TimeIndex>(step); }
};

/// The time index of the latest target that a forecast from this origin uses. A soft sensor has none.
[[nodiscard]] inline TimeIndex base_of(const SeriesLayout& layout, TimeIndex origin) {
  return origin + 1 - static_cast<TimeIndex>(layout.lags.front());
}

/// Whether the history reaches back far enough, and has the base and at least half of the lags. A soft sensor needs
/// half of the input lags of some covariate.
[[nodiscard]] bool is_usable_origin(const SeriesLayout& layout, const History& history, TimeIndex origin);

/// The training cases for the target's values [first, end), in time order. The lead times chosen for a value depend
/// only on its time index, so an update chooses the same ones as a fit.
[[nodiscard]] std::vector<ForecastCase> training_cases(const SeriesLayout& layout, const History& history,
                                                       std::size_t first, std::size_t end);

/// The test cases for the values [first, end), in time order: every lead time, from each `stride`th origin since
/// `first_origin`.
[[nodiscard]] std::vector<ForecastCase> test_cases(const SeriesLayout& layout, const History& history,
                                                   std::size_t first, std::size_t end, TimeIndex first_origin,
                                                   std::size_t stride = 1);

/// The naive forecast, then the seasonal-naive ones: for the layout's season, and for each other season of the
/// calendar. A soft sensor is not told the target, so it has none.
[[nodiscard]] std::vector<NaiveForecast> naive_forecasts(const SeriesLayout& layout, const History& history,
                                                         const std::vector<ForecastCase>& cases);

/// Sets `x` and `offsets` to those of the cases' samples. It allocates nothing for numbers if the sizes are right
/// already.
void write_inputs(const Schema& schema, const History& history, std::span<const ForecastCase> cases, Matrix& x,
                  Vector& offsets);

/// One sample for each case. Where the history has no value for the target, `y` is NaN and the row is 0.
[[nodiscard]] Samples samples_of(const Schema& schema, const History& history, std::span<const ForecastCase> cases);

/// Whether the first and last thirds have clearly different means. Later values are then likely to leave their range.
[[nodiscard]] bool changes_level(const Vector& values);

/// A whole series, with its test period.
struct Series {
  /// A schema for each form, chosen without the test rows. They hold no recent history yet.
  std::vector<Schema> forms;
  History history;
  /// How many of the target's values come before the test period.
  std::size_t train_count = 0;
  Notes notes;
  Notes warnings;
};

/// A dataset for each form, which trains on the target's values [first, cut) and tests on [cut, end).
[[nodiscard]] std::vector<Dataset> series_datasets(const Series& series, std::size_t first, std::size_t cut,
                                                   std::size_t end);

}  // namespace flockfit::data
