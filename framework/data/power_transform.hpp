#pragma once

#include <span>

namespace flockfit::data {

/// The transform of Yeo and Johnson (2000). A power of 1 changes nothing.
[[nodiscard]] double yeo_johnson(double value, double power);

/// A value is far outside a range if it lies beyond it by more than this fraction of the range's width.
inline constexpr double far_margin = 0.5;

/// `yeo_johnson` for a column whose training values span [low, high]. The transform can throw a value that is a little
/// outside that range thousands of widths away. So, counted in widths of the range, the result lies at most
/// `far_margin` further outside than the value did. It still never decreases.
[[nodiscard]] double tame_yeo_johnson(double value, double power, double low, double high);

/// The maximum likelihood estimate of the power, from at most 2,048 of the values. NaN is ignored.
[[nodiscard]] double most_likely_power(std::span<const double> values);

}  // namespace flockfit::data
