#pragma once

#include <algorithm>
#include <cstdint>
#include <flockfit/spec.hpp>
#include <span>
#include <string>
#include <vector>

namespace flockfit::search {

/// The capacity to reserve for this many points. Reserving avoids the doubled memory of a vector that reallocates. It
/// is capped at 1 GiB, since a time limit or patience may end a search long before its budget.
[[nodiscard]] inline std::size_t numbers_to_reserve(std::size_t points, std::size_t dimensions) {
  return std::min<std::size_t>(1 << 27, points * dimensions);
}

/// Every evaluation of a search, in order.
struct History {
  struct Origin {
    /// A position in `stages`.
    std::uint32_t stage = 0;
    /// Counted within the stage; the first population is generation 0.
    std::uint32_t generation = 0;
  };

  std::size_t dimensions = 0;
  std::size_t objectives = 1;
  /// The label of each stage's optimizer.
  std::vector<std::string> stages;
  std::vector<Origin> origins;
  std::vector<double> points;
  /// In the objective's own units. A failed point has infinity throughout.
  std::vector<double> values;
  /// The earliest point with the lowest first value.
  std::size_t best = 0;

  [[nodiscard]] std::size_t size() const { return origins.size(); }
  [[nodiscard]] double score(std::size_t index) const { return values[index * objectives]; }
  [[nodiscard]] std::span<const double> point(std::size_t index) const {
    return {points.data() + index * dimensions, dimensions};
  }
  [[nodiscard]] std::vector<double> copy_of_point(std::size_t index) const {
    return {point(index).begin(), point(index).end()};
  }
  [[nodiscard]] std::span<const double> values_of(std::size_t index) const {
    return {values.data() + index * objectives, objectives};
  }
};

}  // namespace flockfit::search
