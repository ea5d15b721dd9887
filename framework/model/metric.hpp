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

/// A regression Task's errors, over the rows where both are finite.
[[nodiscard]] Errors measure(const Matrix& actual, const Matrix& predicted);

[[nodiscard]] Errors mean_errors(const std::vector<Errors>& folds);

/// The standard error of the values' mean; 0 for a single value.
[[nodiscard]] double standard_error(const Vector& values);

}  // namespace flockfit::model
