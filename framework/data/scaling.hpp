#pragma once

#include <limits>
#include <span>
#include <vector>

#include "base/json.hpp"
#include "data/matrix.hpp"
#include "data/options.hpp"

namespace flockfit::data {

/// The transform of Yeo and Johnson (2000). A power of 1 changes nothing.
[[nodiscard]] double yeo_johnson(double value, double power);

/// A value is far outside a range if it lies beyond it by more than this fraction of the range's width.
inline constexpr double far_margin = 0.5;

/// The maximum likelihood estimate of the power, from at most 2,048 of the values. NaN is ignored.
[[nodiscard]] double most_likely_power(std::span<const double> values);

/// The value nearest to this share of the way up. None may be NaN.
[[nodiscard]] double quantile(Vector values, double share);

/// The third standardized moment, which is positive if the long tail is on the right.
[[nodiscard]] double skewness(const Eigen::ArrayXd& values);

/// A missing value becomes `fill`. Then x becomes (yeo_johnson(x, power) - centre) / spread.
struct ColumnScaling {
  double fill = 0;
  /// 1 changes nothing.
  double power = 1;
  double centre = 0;
  double spread = 1;
  /// The training range of a transformed column. Outside it, the transform is limited by `far_margin`.
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();

  [[nodiscard]] double operator()(double value) const;
};

using Scaling = std::vector<ColumnScaling>;

/// Learns each column's scaling from these rows and no others.
[[nodiscard]] Scaling learn_scaling(Scale scale, const Matrix& x);

[[nodiscard]] Matrix scaled(const Scaling& scaling, const Matrix& x);

void to_json(Json& json, const ColumnScaling& scaling);
void from_json(const Json& json, ColumnScaling& scaling);

}  // namespace flockfit::data
