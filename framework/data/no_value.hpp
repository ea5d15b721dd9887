#pragma once

#include <limits>

namespace flockfit::data {

/// Stands for a missing number.
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

}  // namespace flockfit::data
