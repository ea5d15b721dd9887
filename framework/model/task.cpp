#include "model/task.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "base/error.hpp"
#include "base/names.hpp"
#include "data/no_value.hpp"
#include "model/classes/class_errors.hpp"
#include "model/classes/probabilities.hpp"

namespace flockfit::model {

void Task::require_defined(Metric metric) const {
  if (actual.cols() == 1 && (counts_errors(metric) || metric == Metric::log_loss)) {
    throw InputError(R"(the objective "{}" is for classes, and the target holds numbers. If they stand for classes, )"
                     R"(set data.task = "classification".)",
                     name_of(metric));
  }
  if (actual.cols() > 1 && (metric == Metric::mae || metric == Metric::mape)) {
    throw InputError(R"(the objective "{}" is for numbers, and the target holds classes. Use "log-loss", "error", )"
                     R"("balanced-error" or "evidence".)",
                     name_of(metric));
  }
  if (metric == Metric::mape && actual.isZero(0)) {
    throw InputError(
        R"(the objective "mape" leaves out rows whose target is zero, and that is all of them; use "mae")");
  }
}

Loss Task::loss(Metric metric, const Matrix& residuals) const {
  if (!residuals.allFinite()) {
    return {std::numeric_limits<double>::infinity(), 0, Matrix::Zero(residuals.rows(), residuals.cols())};
  }
  if (counts_errors(metric)) {
    Loss counted = weighted_mean(misses(actual - residuals, metric == Metric::balanced_error), {});
    counted.tie_break = residuals.array().square().mean();
    return counted;
  }
  if (metric == Metric::log_loss) {
    TemperedLoss tempered(actual, actual - residuals);
    return weighted_mean(std::move(tempered.by_row), -tempered.slopes);
  }
  const auto count = static_cast<double>(residuals.size());
  // A row's errors are not independent of each other, so the standard error is taken over the rows.
  const auto mean_of = [&](const auto& losses, const auto& slopes) {
    return weighted_mean(losses.cols() == 1 ? Vector(losses.col(0)) : Vector(losses.rowwise().mean()), slopes);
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
    if (!counted.any()) return {data::no_value, 0, 0 * residuals};
    weights = counted.select(100 * count / static_cast<double>(counted.count()) / actual.array().abs(), 0);
  }
  return mean_of(weights * residuals.array().abs(), weights * residuals.array().sign() / count);
}

Loss Task::weighted_mean(Vector by_row, Matrix slopes) const {
  if (row_weights.size() > 0) {
    const Eigen::ArrayXd relative = row_weights.array() / row_weights.mean();
    by_row.array() *= relative;
    if (slopes.size() > 0) slopes.array().colwise() *= relative;
  }
  return {by_row.mean(), standard_error(by_row), std::move(slopes)};
}

/// The 0-1 loss of each row. If `balanced`, it is weighted so that every class that is present counts equally.
Vector Task::misses(const Matrix& outputs, bool balanced) const {
  const Indices decided = decide(outputs, class_weights);
  Vector missed = Vector::NullaryExpr(actual.rows(), [&](Eigen::Index row) { return 1 - actual(row, decided[row]); });
  if (!balanced) return missed;
  const Eigen::ArrayXd shares = actual.colwise().mean();
  const Vector costs = (shares > 0).select(1 / (shares * static_cast<double>((shares > 0).count())), 0);
  return missed.cwiseProduct(actual * costs);
}

Errors measure(const Matrix& actual, const Matrix& predicted, const Vector& class_weights) {
  Indices known;
  for (Eigen::Index i = 0; i < actual.rows(); ++i) {
    if (actual.row(i).allFinite() && predicted.row(i).allFinite()) known.push_back(i);
  }
  constexpr double none = data::no_value;
  Errors errors{none, none, none, none};
  if (actual.cols() > 1) errors.classes = {none, none, none, none};
  if (known.empty()) return errors;

  const Task task{actual(known, Eigen::indexing::all)};
  const Matrix residuals = task.actual - predicted(known, Eigen::indexing::all);
  errors.rmse = task.loss(Metric::rmse, residuals).value;
  errors.mae = task.loss(Metric::mae, residuals).value;
  errors.mape = task.loss(Metric::mape, residuals).value;
  if ((task.actual.colwise().minCoeff().array() < task.actual.colwise().maxCoeff().array()).any()) {
    errors.r2 =
        1 - residuals.squaredNorm() / (task.actual.rowwise() - task.actual.colwise().mean().eval()).squaredNorm();
  }
  if (errors.classes)
    errors.classes = measure_classes(task.actual, predicted(known, Eigen::indexing::all), class_weights);
  return errors;
}

Errors mean_errors(const std::vector<Errors>& folds) {
  const auto count = static_cast<double>(folds.size());
  Errors mean;
  for (const Errors& fold : folds) {
    for (const auto field : {&Errors::rmse, &Errors::mae, &Errors::r2, &Errors::mape})
      mean.*field += fold.*field / count;
    if (!fold.classes) continue;
    ClassErrors& sums = mean.classes ? *mean.classes : mean.classes.emplace();
    for (const auto field :
         {&ClassErrors::accuracy, &ClassErrors::balanced_accuracy, &ClassErrors::log_loss, &ClassErrors::auc}) {
      sums.*field += (*fold.classes).*field / count;
    }
  }
  return mean;
}

double standard_error(const Vector& values) {
  const auto count = static_cast<double>(values.size());
  return count < 2 ? 0 : std::sqrt((values.array() - values.mean()).square().sum() / (count * (count - 1)));
}

}  // namespace flockfit::model
