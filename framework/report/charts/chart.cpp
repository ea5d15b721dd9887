#include "report/charts/chart.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace flockfit::report {

AxisKind axis_kind_for(std::span<const double> values) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return low > 0 && high > 10 * low ? AxisKind::logarithmic : AxisKind::linear;
}

std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most) {
  std::vector<std::size_t> positions(std::min(count, most));
  for (std::size_t index = 1; index < positions.size(); ++index) {
    positions[index] = index * (count - 1) / (positions.size() - 1);
  }
  return positions;
}

}  // namespace flockfit::report
