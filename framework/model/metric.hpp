#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::model {

enum class Metric { mse, rmse, mae, mape, evidence, error, balanced_error, log_loss };
inline std::vector<std::string> names_of(Metric) {
  return {"mse", "rmse", "mae", "mape", "evidence", "error", "balanced-error", "log-loss"};
}

/// Whether it counts wrong classes, and so has no gradient.
[[nodiscard]] inline bool counts_errors(Metric metric) {
  return metric == Metric::error || metric == Metric::balanced_error;
}

struct ClassErrors {
  double accuracy = 0;
  /// The mean of the classes' recalls.
  double balanced_accuracy = 0;
  double log_loss = 0;
  /// The mean of each class's area under its ROC curve, against all other classes.
  double auc = 0;
};

/// NaN where a figure is not defined. For classes, the first four are of the probabilities.
struct Errors {
  double rmse = 0;
  double mae = 0;
  double r2 = 0;
  /// In percent, over the rows whose target is not zero.
  double mape = 0;
  std::optional<ClassErrors> classes;

  /// The one figure by which models are ranked for the user: the RMSE, or the share of wrong classes.
  [[nodiscard]] double headline() const { return classes ? 1 - classes->accuracy : rmse; }
};

/// Over the rows where both are finite. Several columns are classes' indicators and probabilities, which
/// `class_weights`, if there are any, turn into decisions.
[[nodiscard]] Errors measure(const Matrix& actual, const Matrix& predicted, const Vector& class_weights = {});

[[nodiscard]] Errors mean_errors(const std::vector<Errors>& folds);

/// The standard error of the values' mean; 0 for a single value.
[[nodiscard]] double standard_error(const Vector& values);

}  // namespace flockfit::model
