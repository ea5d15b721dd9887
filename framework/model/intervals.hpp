#pragma once

#include <cstddef>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::model {

/// Of the intervals that are shown without being asked for.
inline constexpr double usual_level = 0.9;

/// Conformal intervals: a new row's error is as likely to take any rank among the errors of rows that were held out.
///
/// One step of a long horizon has too few errors for a quantile of its own, so all steps are pooled once each error
/// has been divided by the size that is typical of its step.
struct Intervals {
  /// How many residuals there were.
  std::size_t count = 0;
  /// Their sizes over their steps' growth, ascending. Of many, the largest of each equal share stands for that share.
  std::vector<double> sizes;
  /// For each step. It never falls, and ends at 1. A table has one step.
  std::vector<double> growth{1};

  /// Whether there were enough residuals for this level, and this step, which counts from 1, is among theirs.
  [[nodiscard]] bool reach(double level, std::size_t step = 1) const;

  /// The prediction, less and plus this, holds the true value with probability `level`. Throws InputError unless the
  /// level is between 0 and 1 and within reach.
  [[nodiscard]] double half_width(double level, std::size_t step = 1) const;
};

/// `steps` has each residual's step, or is empty. NaN stands for a row that was never held out.
[[nodiscard]] Intervals calibrate(const Vector& residuals, const Indices& steps = {});

}  // namespace flockfit::model
