#include "model/task.hpp"

#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "data/no_value.hpp"

namespace flockfit::model {

void Task::require_defined(Metric metric) const {
  if (metric == Metric::mape && actual_.isZero(0)) {
    throw InputError(
        R"(the objective "mape" leaves out rows whose target is zero, and that is all of them; use "mae")");
  }
}

Errors Task::errors(const Matrix& predicted) const {
  const Matrix residuals = actual_ - predicted;
  const bool varies = (actual_.colwise().minCoeff().array() < actual_.colwise().maxCoeff().array()).any();
  const double spread = (actual_.rowwise() - actual_.colwise().mean().eval()).squaredNorm();
  return {.rmse = loss(Metric::rmse, residuals).value,
          .mae = loss(Metric::mae, residuals).value,
          .r2 = varies ? 1 - residuals.squaredNorm() / spread : data::no_value,
          .mape = loss(Metric::mape, residuals).value};
}

Loss Task::loss(Metric metric, const Matrix& residuals) const {
  if (!residuals.allFinite()) {
    return {std::numeric_limits<double>::infinity(), 0, Matrix::Zero(residuals.rows(), residuals.cols())};
  }
  const auto count = static_cast<double>(residuals.size());
  // A row's errors are not independent of each other, so the standard error is taken over the rows.
  const auto mean_of = [](const auto& losses, Matrix slopes) {
    const Vector by_row = losses.cols() == 1 ? Vector(losses.col(0)) : Vector(losses.rowwise().mean());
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
    const auto counted = actual_.array() != 0;
    if (!counted.any()) return {data::no_value, 0, 0 * residuals};
    weights = counted.select(100 * count / static_cast<double>(counted.count()) / actual_.array().abs(), 0);
  }
  return mean_of(weights * residuals.array().abs(), weights * residuals.array().sign() / count);
}

Errors measure(const Matrix& actual, const Matrix& predicted) {
  Indices known;
  for (Eigen::Index i = 0; i < actual.rows(); ++i) {
    if (actual.row(i).allFinite() && predicted.row(i).allFinite()) known.push_back(i);
  }
  if (known.empty()) return {data::no_value, data::no_value, data::no_value, data::no_value};
  return Task(actual(known, Eigen::indexing::all)).errors(predicted(known, Eigen::indexing::all));
}

Errors mean_errors(const std::vector<Errors>& folds) {
  Errors mean;
  for (const auto field : {&Errors::rmse, &Errors::mae, &Errors::r2, &Errors::mape}) {
    for (const Errors& fold : folds) mean.*field += fold.*field / static_cast<double>(folds.size());
  }
  return mean;
}

double standard_error(const Vector& values) {
  const auto count = static_cast<double>(values.size());
  return count < 2 ? 0 : std::sqrt((values.array() - values.mean()).square().sum() / (count * (count - 1)));
}

}  // namespace flockfit::model
