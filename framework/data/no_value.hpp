#pragma once

#include <cmath>
#include <limits>

namespace flockfit::data {

/// Stands for a missing number.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

/// `std::isnan` as an object that algorithms can take.
inline constexpr auto is_nan = [](double value) { return std::isnan(value); };

}  // namespace flockfit::data
