// From a history to samples. Nothing here reads the target or a covariate after a sample's origin, but for the
// sample's own target and the covariates that are known in advance.
#pragma once

#include <span>

#include "data/dataset.hpp"
#include "data/series/layout.hpp"

namespace flockfit::data {

/// One step from one origin.
struct Leap {
  Slot origin = 0;
  std::size_t step = 1;

  [[nodiscard]] Slot target() const { return origin + static_cast<Slot>(step); }
};

/// The slot of the latest value that a forecast from this origin uses.
[[nodiscard]] inline Slot base_of(const SeriesLayout& layout, Slot origin) {
  return origin + 1 - static_cast<Slot>(layout.lags.front());
}

/// Whether the history reaches back far enough, and has the base and at least half of the lags.
[[nodiscard]] bool is_usable_origin(const SeriesLayout& layout, const Track& target, Slot origin);

/// What a model learns from the target's values `first` to `end`, in their order. Which steps lead to a value depends
/// on its slot alone.
[[nodiscard]] std::vector<Leap> training_leaps(const SeriesLayout& layout, const Track& target, std::size_t first,
                                               std::size_t end);

/// Every step to the values `first` to `end`, in their order, from each `stride`th origin since `first_origin`.
[[nodiscard]] std::vector<Leap> test_leaps(const SeriesLayout& layout, const Track& target, std::size_t first,
                                           std::size_t end, Slot first_origin, std::size_t stride = 1);

/// For a season of 1, then for the layout's season, then for each other season that the calendar suggests.
[[nodiscard]] std::vector<NaiveForecast> naive_forecasts(const SeriesLayout& layout, const History& history,
                                                         const std::vector<Leap>& leaps);

/// `y` is NaN and the row 0 where the history has no value for a leap's target.
[[nodiscard]] Samples samples_of(const Schema& schema, const History& history, std::span<const Leap> leaps);

}  // namespace flockfit::data
