#pragma once

#include <utility>

#include "model/metric.hpp"

namespace flockfit::model {

/// One metric of some residuals. Infinite if a residual is not finite, and NaN for a MAPE whose targets are all zero.
struct Loss {
  double value = 0;
  double standard_error = 0;
  /// The value's derivative by each residual.
  Matrix slopes;
};

/// The targets of some rows, and how predictions of them are judged. The task is regression, in which every entry of
/// every target column counts the same.
class Task {
 public:
  explicit Task(Matrix actual) : actual_(std::move(actual)) {}

  /// Throws InputError if the metric is not defined for these targets.
  void require_defined(Metric metric) const;

  /// For any metric but the evidence, which is not a function of the residuals.
  [[nodiscard]] Loss loss(Metric metric, const Matrix& residuals) const;

  [[nodiscard]] Errors errors(const Matrix& predicted) const;

 private:
  Matrix actual_;
};

}  // namespace flockfit::model
