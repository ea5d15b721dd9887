#include "model/error_scale.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <limits>

#include "base/parallel.hpp"
#include "data/clusters.hpp"
#include "data/folds.hpp"
#include "model/held_out.hpp"
#include "model/metric.hpp"

namespace flockfit::model {
namespace {

constexpr std::size_t most_reference_rows = 192;
constexpr std::size_t scale_folds = 5;
/// On fewer errors, a curve is chance.
constexpr std::size_t fewest_errors = 40;
constexpr std::size_t most_errors = 2000;

/// The columns, the prediction and the distance, side by side.
Matrix curve_inputs(const ErrorScale& scale, const Matrix& x, const Vector& predicted) {
  constexpr double same_row = 1e-18;
  Matrix inputs(x.rows(), x.cols() + 2);
  inputs.leftCols(x.cols()) = scale.inputs(x);
  inputs.col(x.cols()) = predicted;
  parallel_blocks(x.rows(), 256, [&](std::size_t first, std::size_t size) {
    Eigen::ArrayXd squares(scale.anchors.rows());
    for (std::size_t row = first; row < first + size; ++row) {
      squares.setZero();
      for (Eigen::Index j = 0; j < x.cols(); ++j) squares += (scale.anchors.col(j).array() - inputs(row, j)).square();
      double nearest = squares.minCoeff();
      // Only a row that is an anchor needs the selection, which is not vectorized.
      if (!(nearest > same_row)) nearest = (squares > same_row).select(squares, HUGE_VAL).minCoeff();
      inputs(row, x.cols() + 1) = std::isfinite(nearest) ? std::sqrt(nearest) : 0;
    }
  });
  return inputs;
}

Vector scales_from(const std::vector<Curve>& curves, const Matrix& inputs) {
  return Vector::NullaryExpr(inputs.rows(), [&](Eigen::Index row) {
    double log = 0;
    for (const Curve& curve : curves) log += curve.at(inputs(row, curve.input));
    return std::exp(log);
  });
}

/// How flexible a fit is: the columns that get a curve, and the penalty on the curves' values.
struct Flexibility {
  std::size_t columns;
  double penalty;
};

/// Folds of whole, consecutive clusters. None if the clusters are too few.
std::vector<Indices> folds_of(const Indices& clusters) {
  const std::size_t count = data::cluster_count(clusters);
  if (count < scale_folds) return {};
  std::vector<Indices> folds(scale_folds);
  for (std::size_t row = 0; row < clusters.size(); ++row) folds[clusters[row] * scale_folds / count].push_back(row);
  return folds;
}

/// Fits the logarithm of the errors' sizes, whose mean is 1, as a sum of curves.
class SizeRegression {
 public:
  SizeRegression(const Matrix& inputs, const Vector& sizes) : inputs_(inputs), sizes_(sizes) {
    for (Eigen::Index input = 0; input < inputs.cols(); ++input) {
      Curve& curve = curves_.emplace_back(Curve{static_cast<std::size_t>(input)});
      for (const double share : {0.01, 0.25, 0.5, 0.75, 0.99})
        curve.knots.push_back(data::quantile(inputs.col(input), share));
      curve.knots.erase(std::unique(curve.knots.begin(), curve.knots.end()), curve.knots.end());
      Matrix& basis = bases_.emplace_back(inputs.rows(), curve.knots.size());
      for (Eigen::Index k = 0; k < basis.cols(); ++k) {
        curve.values.assign(basis.cols(), 0);
        curve.values[k] = 1;
        basis.col(k) = inputs.col(input).unaryExpr([&](double x) { return curve.at(x); });
      }
    }
  }

  [[nodiscard]] std::vector<Curve> fit(const Indices& rows, Flexibility flexibility) const {
    Indices chosen = flexibility.columns == 0 ? Indices() : columns_by_promise(rows);
    chosen.resize(std::min(chosen.size(), flexibility.columns));
    chosen.insert(chosen.end(), {curves_.size() - 2, curves_.size() - 1});
    std::vector<Curve> curves = data::picked(curves_, chosen);
    Matrix basis = Matrix::Ones(rows.size(), 1);
    for (const std::size_t input : chosen) {
      basis.conservativeResize(Eigen::NoChange, basis.cols() + bases_[input].cols());
      basis.rightCols(bases_[input].cols()) = bases_[input](rows, Eigen::indexing::all);
    }
    const Vector values = solve(basis, sizes_(rows), flexibility.penalty);
    const double* next = values.data() + 1;
    for (Curve& curve : curves) {
      for (double& value : curve.values) value = *next++ + values[0] / static_cast<double>(curves.size());
    }
    return curves;
  }

  /// Each row's scale from a fit to the folds that lack it.
  [[nodiscard]] Vector cross_fitted(const std::vector<Indices>& folds, Flexibility flexibility) const {
    const std::size_t count = sizes_.size();
    Vector scales(count);
    for (std::size_t fold = 0; fold < folds.size(); ++fold) {
      const Indices& held = folds[fold];
      const Indices others = data::subsample_of(difference(data::positions(0, count), held), most_errors, fold);
      scales(held) = scales_from(fit(others, flexibility), inputs_(held, Eigen::indexing::all));
    }
    return scales;
  }

 private:
  /// By the score statistic of each column's curve, the highest first.
  [[nodiscard]] Indices columns_by_promise(const Indices& rows) const {
    const Vector logs = sizes_(rows).array().log() - sizes_(rows).array().log().mean();
    std::vector<double> promise(curves_.size() - 2);
    for (std::size_t input = 0; input < promise.size(); ++input) {
      for (const auto& column : bases_[input].colwise())
        promise[input] += std::pow(column(rows).dot(logs), 2) / (column.sum() + 1);
    }
    Indices order = data::positions(0, promise.size());
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t input) { return promise[input]; });
    return order;
  }

  /// Fisher scoring, whose matrix stays the same in a gamma regression. The first value is an intercept.
  static Vector solve(const Matrix& basis, const Vector& sizes, double penalty) {
    Vector penalties = Vector::Constant(basis.cols(), penalty);
    penalties[0] = 0;
    Matrix normal = penalties.asDiagonal();
    normal.triangularView<Eigen::Lower>() += basis.transpose().lazyProduct(basis);
    const auto factor = normal.ldlt();
    Vector values = Vector::Zero(basis.cols());
    for (int iteration = 0; iteration < 10; ++iteration) {
      // The cap keeps one gross outlier from widening the intervals of all rows like it.
      const Vector excess = (sizes.array() * (-(basis * values).array()).exp() - 1).min(5);
      const Vector step = factor.solve(basis.transpose() * excess - penalties.cwiseProduct(values));
      values += step;
      if (step.cwiseAbs().maxCoeff() < 0.02) break;
    }
    return values;
  }

  const Matrix& inputs_;
  const Vector& sizes_;
  std::vector<Curve> curves_;
  std::vector<Matrix> bases_;
};

/// Goes on to more flexible curves for as long as they predict the errors' sizes better. Returns the held-out scales.
Vector choose_curves(const Matrix& inputs, const Vector& sizes, const Indices& clusters, std::vector<Curve>& curves) {
  const auto losses = [&](const Vector& scales) -> Vector {
    return sizes.array() / scales.array() + scales.array().log();
  };
  Vector best = Vector::Ones(sizes.size());
  const std::vector<Indices> folds = folds_of(clusters);
  if (clusters.size() < fewest_errors || folds.empty()) return best;
  const SizeRegression regression(inputs, sizes);
  std::optional<Flexibility> chosen;
  for (const Flexibility flexibility : {Flexibility{0, 8}, {0, 1}, {3, 8}, {6, 2}}) {
    const Vector scales = regression.cross_fitted(folds, flexibility);
    const Vector gains = losses(best) - losses(scales);
    if (!(gains.mean() > standard_error(gains) * std::sqrt(data::design_effect(gains, clusters)))) continue;
    best = scales;
    chosen = flexibility;
  }
  if (chosen) curves = regression.fit(data::subsample(sizes.size(), most_errors, 0), *chosen);
  return best;
}

Vector widened_by_distance(const ErrorScale& scale, Vector scales, const Vector& distances) {
  for (Eigen::Index row = 0; row < scales.size(); ++row) {
    if (!(distances[row] > scale.usual_distance)) continue;
    const double own = scales[row] * scales[row];
    const double added = own * (std::pow(distances[row] / scale.usual_distance, 2) - 1);
    scales[row] = std::sqrt(own + std::min(added, scale.most_added));
  }
  return scales;
}

}  // namespace

double Curve::at(double x) const {
  const std::size_t above = std::ranges::upper_bound(knots, x) - knots.begin();
  if (above == 0 || above == knots.size()) return above == 0 ? values.front() : values.back();
  return std::lerp(values[above - 1], values[above], (x - knots[above - 1]) / (knots[above] - knots[above - 1]));
}

Vector ErrorScale::of(const Matrix& x, const Vector& predicted) const {
  const Matrix all = curve_inputs(*this, x, predicted);
  return widened_by_distance(*this, scales_from(curves, all), all.rightCols(1));
}

std::optional<FittedScale> fit_error_scale(data::InputMap inputs, const Matrix& training_x, const Matrix& x,
                                           const Vector& predicted, const Vector& residuals, const Indices& clusters,
                                           std::uint64_t seed) {
  if (residuals.size() < 2 || !std::isnormal(residuals.squaredNorm())) return {};
  ErrorScale scale{std::move(inputs)};
  scale.anchors =
      scale.inputs(training_x(data::subsample(training_x.rows(), most_reference_rows, seed), Eigen::indexing::all));
  // Leaving a row out moves its prediction a little away from its target. Where predictions vary by hardly more than
  // that, a curve of them would read each error off, and promise new rows far too much.
  const bool varies = 16 * (predicted.array() - predicted.mean()).square().sum() > residuals.squaredNorm();
  const Matrix all = curve_inputs(scale, x, varies ? predicted : Vector::Zero(predicted.size()));
  scale.usual_distance = data::quantile(all.rightCols(1), 0.99);
  const Vector actual = predicted + residuals;
  scale.most_added = (actual.array() - actual.mean()).square().sum() / residuals.squaredNorm();

  // Some targets are met exactly, and an interval of no width would be wrong for the next row like them.
  constexpr double least_size = 0.02;
  const Vector sizes = least_size + (1 - least_size) * residuals.array().abs() / residuals.array().abs().mean();
  Vector held_out = choose_curves(all, sizes, clusters, scale.curves);
  const double mean = held_out.mean();
  if (!scale.curves.empty()) {
    for (double& value : scale.curves.front().values) value -= std::log(mean);
  }
  held_out = widened_by_distance(scale, held_out / mean, all.rightCols(1));
  return FittedScale{std::move(scale), std::move(held_out)};
}

}  // namespace flockfit::model
