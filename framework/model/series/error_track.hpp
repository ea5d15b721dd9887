// A series' errors grow and shrink for weeks at a time, as with a new season, so one width cannot serve all origins.
#pragma once

#include <optional>
#include <vector>

#include "data/series/layout.hpp"
#include "model/model.hpp"

namespace flockfit::model {

/// Follows the size of a model's errors through time, by exponential smoothing from its `recent_errors` on.
class ErrorTrack {
 public:
  /// From out-of-sample forecasts in any order, and their `Model::error_scales`. The samples need no features. The
  /// model must outlive it. One without `recent_errors` keeps a factor of 1.
  ErrorTrack(const Model& model, const data::Samples& samples, const Vector& predicted, const Vector& scales);

  /// From the model's own forecasts of a history's values, as far as they are later than any that it has seen. Only
  /// intervals from `first_origin` on are wanted, which spares most of a long history.
  [[nodiscard]] static ErrorTrack through(const Model& model, const data::History& history,
                                          data::TimeIndex first_origin);

  /// The factor on the intervals from each origin. It depends only on the values that were known there.
  [[nodiscard]] Vector factors(const std::vector<double>& origins) const;

  /// The samples' intervals, given their `Model::error_scales`.
  [[nodiscard]] Bounded with_intervals(const data::Samples& samples, const Vector& predicted, const Vector& scales,
                                       double level) const;

  /// The model's `recent_errors` after the last of the forecasts.
  [[nodiscard]] const std::optional<RecentErrors>& latest() const { return latest_; }

  /// The number of last values whose errors all but decide a factor.
  [[nodiscard]] static std::size_t reach(const data::SeriesLayout& layout);

 private:
  const Model* model_;
  std::optional<RecentErrors> latest_;
  /// The factor that holds once the value at each time index is known.
  data::Observations factors_;
};

/// Where a track starts: at the mean size of these held-out errors, which are divided by their scales. `intervals` were
/// calibrated on them. Empty if they are all zero.
[[nodiscard]] std::optional<RecentErrors> usual_errors(const Intervals& intervals, const Vector& residuals,
                                                       const Indices& steps);

}  // namespace flockfit::model
