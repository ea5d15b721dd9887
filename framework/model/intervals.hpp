#pragma once

#include <cstddef>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::model {

/// Of the intervals that are shown without being asked for.
inline constexpr double usual_level = 0.9;

/// Conformal intervals: a new row's error is as likely to take any rank among the errors of rows that were held out.
struct Intervals {
  struct Step {
    /// How many residuals there were.
    std::size_t count = 0;
    /// Their sizes, ascending. Of many, the largest of each equal share stands for that share.
    std::vector<double> sizes;
  };

  /// One for a table, and one for each step of a series' horizon.
  std::vector<Step> steps;

  /// Whether there were enough residuals for this level at this step, which counts from 1.
  [[nodiscard]] bool reach(double level, std::size_t step = 1) const;

  /// The prediction, less and plus this, holds the true value with probability `level`. Throws InputError unless the
  /// level is between 0 and 1 and within reach.
  [[nodiscard]] double half_width(double level, std::size_t step = 1) const;
};

/// `steps` has each residual's step, or is empty. NaN stands for a row that was never held out.
[[nodiscard]] Intervals calibrate(const Vector& residuals, const Indices& steps = {});

}  // namespace flockfit::model
