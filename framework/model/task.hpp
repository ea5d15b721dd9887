#pragma once

#include "model/metric.hpp"

namespace flockfit::model {

/// One metric of some residuals. Infinite if a residual is not finite, and NaN for a MAPE whose targets are all zero.
struct Loss {
  double value = 0;
  double standard_error = 0;
  /// The value's derivative by each residual.
  Matrix slopes;
  /// For a metric that counts errors: the mean squared residual, which ranks candidates with equal counts.
  double tie_break = 0;
};

/// The targets of some rows, and how predictions of them are judged: one column of numbers, or one for each class.
struct Task {
  Matrix actual;
  /// Each is empty if all weigh the same.
  Vector row_weights;
  Vector class_weights;

  /// Throws InputError if the metric is not defined for these targets.
  void require_defined(Metric metric) const;

  /// For any metric but the evidence, which is not a function of the residuals.
  [[nodiscard]] Loss loss(Metric metric, const Matrix& residuals) const;

 private:
  [[nodiscard]] Loss weighted_mean(Vector by_row, Matrix slopes) const;
  [[nodiscard]] Vector misses(const Matrix& outputs, bool balanced) const;
};

}  // namespace flockfit::model
