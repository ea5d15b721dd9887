#include "model/metric.hpp"

#include <cmath>
#include <limits>

namespace flockfit::model {

Errors measure(const Vector& actual, const Vector& predicted) {
  constexpr double undefined = std::numeric_limits<double>::quiet_NaN();
  Indices known;
  for (Eigen::Index i = 0; i < actual.size(); ++i) {
    if (std::isfinite(actual[i]) && std::isfinite(predicted[i])) known.push_back(i);
  }
  if (known.empty()) return {undefined, undefined, undefined, undefined};
  const Vector targets = actual(known);
  const Vector residuals = targets - predicted(known);
  const bool varies = targets.minCoeff() < targets.maxCoeff();
  return {.rmse = loss(Metric::rmse, residuals, targets).value,
          .mae = loss(Metric::mae, residuals, targets).value,
          .r2 = varies ? 1 - residuals.squaredNorm() / (targets.array() - targets.mean()).square().sum() : undefined,
          .mape = loss(Metric::mape, residuals, targets).value};
}

Loss loss(Metric metric, const Matrix& residuals, const Matrix& actual) {
  if (!residuals.allFinite()) {
    return {std::numeric_limits<double>::infinity(), 0, Matrix::Zero(residuals.rows(), residuals.cols())};
  }
  const auto count = static_cast<double>(residuals.size());
  // A row's errors are not independent of each other, so the standard error is taken over the rows.
  const auto mean_of = [](const Eigen::ArrayXXd& losses, Matrix slopes) {
    const Vector by_row = losses.cols() == 1 ? Vector(losses) : Vector(losses.rowwise().mean());
    return Loss{by_row.mean(), standard_error(by_row), std::move(slopes)};
  };
  if (metric == Metric::mse || metric == Metric::rmse) {
    Loss squared = mean_of(residuals.array().square(), residuals * (2 / count));
    if (metric == Metric::mse) return squared;
    const double root = std::sqrt(squared.value);
    const double slope = root > 0 ? 0.5 / root : 0;
    return {root, slope * squared.standard_error, slope * squared.slopes};
  }
  Eigen::ArrayXXd weights = Eigen::ArrayXXd::Ones(residuals.rows(), residuals.cols());
  if (metric == Metric::mape) {
    const auto counted = actual.array() != 0;
    if (!counted.any()) return {std::numeric_limits<double>::quiet_NaN(), 0, 0 * residuals};
    weights = counted.select(100 * count / static_cast<double>(counted.count()) / actual.array().abs(), 0);
  }
  return mean_of(weights * residuals.array().abs(), weights * residuals.array().sign() / count);
}

double standard_error(const Vector& values) {
  const auto count = static_cast<double>(values.size());
  return count < 2 ? 0 : std::sqrt((values.array() - values.mean()).square().sum() / (count * (count - 1)));
}

}  // namespace flockfit::model
