#pragma once

#include <cstddef>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::model {

/// The level of the intervals in reports and summaries.
inline constexpr double usual_level = 0.9;

/// Split conformal prediction intervals, with the absolute held-out residual as the score.
///
/// One step of a long horizon has too few residuals for a quantile of its own, so each residual is divided by the
/// typical size at its step, and all steps are pooled.
struct Intervals {
  /// How many residuals there were, with any stand-ins for a new cluster's.
  std::size_t count = 0;
  /// The absolute residuals, divided by their step's growth, sorted, and thinned to at most 2,000 upper quantiles.
  std::vector<double> sizes;
  /// The relative size of the residuals at each step. It never decreases, and ends at 1. A table has one step.
  std::vector<double> growth{1};

  /// Whether there were enough residuals for this level, and the horizon includes this step, which counts from 1.
  [[nodiscard]] bool reach(double level, std::size_t step = 1) const;

  /// The true value is within this distance of the prediction with probability `level`. Throws InputError unless the
  /// level is between 0 and 1 and `reach` is true.
  [[nodiscard]] double half_width(double level, std::size_t step = 1) const;
};

/// The mean size of a series' errors, each divided by its row's scale and its step's growth.
struct RecentErrors {
  /// Over all held-out rows.
  double usual = 1;
  /// Over the last values that the model has seen.
  double size = 1;
};

/// `steps` has each residual's step, and `clusters` its `data::clusters_of`. Both may be empty. NaN stands for a row
/// that was never held out.
[[nodiscard]] Intervals calibrate(const Vector& residuals, const Indices& steps = {}, const Indices& clusters = {});

}  // namespace flockfit::model
