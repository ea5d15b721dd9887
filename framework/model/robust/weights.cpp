#include "model/robust/weights.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/samples.hpp"
#include "data/scaling.hpp"

namespace flockfit::model {
namespace {

constexpr double normal_spread_per_median = 1.4826;

// Starts from the median absolute deviation. That alone would take the larger errors of a noisy region for outliers, so
// the scale is then raised to the root mean square of the inliers until it settles. It thus follows a heavy tail, but
// does not cross a gap.
double scale_of(const Vector& sizes, double least) {
  double scale = std::max(least, normal_spread_per_median * data::quantile(sizes, 0.5));
  if (scale == 0) scale = sizes.mean();
  for (double before = 0; scale > 1.01 * before;) {
    before = scale;
    const auto accepted = (sizes.array() <= outlier_scales * before);
    const double squares = accepted.select(sizes.array().square(), 0).sum();
    scale = std::max(scale, std::sqrt(squares / static_cast<double>(accepted.count())));
  }
  return scale;
}

Vector deviations_of(const Vector& y) {
  return (y.array() - data::quantile(y, 0.5)).abs();
}

double least_scale(const Vector& y) {
  return 0.01 * target_scale(y);
}

}  // namespace

double target_scale(const Vector& y) {
  return scale_of(deviations_of(y), 0);
}

Vector relative_sizes(const Vector& residuals, const Vector& y) {
  Indices known;
  for (Eigen::Index i = 0; i < residuals.size(); ++i) {
    if (std::isfinite(residuals[i])) known.push_back(i);
  }
  Vector sizes = Vector::Zero(residuals.size());
  const double least = least_scale(y);
  if (known.empty() || least == 0) return sizes;
  sizes(known) = residuals(known).cwiseAbs();
  return sizes / scale_of(sizes(known), least);
}

Vector relative_sizes(const Vector& y) {
  return relative_sizes(deviations_of(y), y);
}

Vector relative_sizes(const Vector& errors, const Vector& y, const Vector& variances,
                      const std::vector<Indices>& neighbourhoods) {
  // A fit that interpolates expects some errors to be a thousand times others, which would excuse any outlier.
  constexpr double most_allowance = 3;
  const double least = least_scale(y);
  if (least == 0) return Vector::Zero(errors.size());
  const Vector sizes = errors.cwiseAbs();
  const Vector allowances = (variances / data::quantile(variances, 0.5)).array().max(1).sqrt().min(most_allowance);
  Vector scales = (allowances * scale_of(sizes.cwiseQuotient(allowances), least / most_allowance)).cwiseMax(least);
  // Without a local scale, a table in which most rows have no noise would have all its noisy rows as outliers.
  for (Eigen::Index row = 0; row < scales.size(); ++row) {
    scales[row] = std::max(scales[row], normal_spread_per_median * data::quantile(sizes(neighbourhoods[row]), 0.5));
  }
  return sizes.cwiseQuotient(scales);
}

Vector robust_weights(Robust rule, const Vector& sizes) {
  // Huber's weights bound a row's influence, and Hampel's then redescend to zero. Even a bounded influence spoils a
  // precise model, so Huber's are cut off where Hampel's reach zero.
  constexpr double bounded = 2;
  constexpr double least_weight = 1e-12;
  Eigen::ArrayXd weights = bounded / sizes.array().max(bounded);
  if (rule == Robust::hampel) weights *= ((ignored_scales - sizes.array()) / (ignored_scales - outlier_scales)).min(1);
  return (sizes.array() < ignored_scales).select(weights, 0).max(least_weight);
}

Indices neighbourhood(const Matrix& x, std::size_t row, std::size_t count) {
  const auto place = static_cast<Eigen::Index>(row);
  Vector distances = Vector::Zero(x.rows());
  for (const auto column : x.colwise()) distances.array() += (column.array() - column[place]).square();
  distances[place] = -1;
  Indices rows = data::positions(0, x.rows());
  const auto end = rows.begin() + static_cast<std::ptrdiff_t>(std::min(count, rows.size()));
  std::ranges::partial_sort(rows, end, {}, [&](std::size_t other) { return std::pair(distances[other], other); });
  return {rows.begin(), end};
}

}  // namespace flockfit::model
