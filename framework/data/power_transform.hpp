#pragma once

#include <span>

namespace flockfit::data {

/// The transform of Yeo and Johnson (2000). A power of 1 changes nothing.
[[nodiscard]] double yeo_johnson(double value, double power);

/// The power under which these values are most likely normal, from at most a few thousand of them. NaN is ignored.
[[nodiscard]] double most_likely_power(std::span<const double> values);

}  // namespace flockfit::data
