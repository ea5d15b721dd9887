#pragma once

#include <string>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::model {

enum class Metric { mse, rmse, mae, mape, evidence };
inline std::vector<std::string> names_of(Metric) {
  return {"mse", "rmse", "mae", "mape", "evidence"};
}

/// NaN where a figure is not defined.
struct Errors {
  double rmse = 0;
  double mae = 0;
  double r2 = 0;
  /// In percent, over the rows whose target is not zero.
  double mape = 0;
};

/// Over the rows where both are finite.
[[nodiscard]] Errors measure(const Vector& actual, const Vector& predicted);

/// A metric other than the evidence, over all entries of some residuals. Infinite if a residual is not finite, and NaN
/// for a MAPE whose targets are all zero.
struct Loss {
  double value = 0;
  double standard_error = 0;
  /// The value's derivative by each residual.
  Matrix slopes;
};

[[nodiscard]] Loss loss(Metric metric, const Matrix& residuals, const Matrix& actual);

/// The standard error of the values' mean; 0 for a single value.
[[nodiscard]] double standard_error(const Vector& values);

}  // namespace flockfit::model
