#pragma once

#include <algorithm>
#include <cstdint>
#include <flockfit/spec.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "search/constraints.hpp"

namespace flockfit::search {

/// The capacity to reserve for this many points. Reserving avoids the doubled memory of a vector that reallocates. It
/// is capped at 1 GiB, since a time limit or patience may end a search long before its budget.
[[nodiscard]] inline std::size_t numbers_to_reserve(std::size_t points, std::size_t dimensions) {
  return std::min<std::size_t>(1 << 27, points * dimensions);
}

/// The evaluations that a search has kept, in order.
struct History {
  struct Origin {
    /// A position in `stages`.
    std::uint32_t stage = 0;
    /// Counted within the stage; the first population is generation 0.
    std::uint32_t generation = 0;
  };

  std::size_t dimensions = 0;
  std::size_t objectives = 1;
  std::size_t constraints = 0;
  /// How many points were scored, including those that were not kept.
  std::size_t evaluations = 0;
  /// The stage and generation of the last point that was scored.
  Origin latest;
  /// The label of each stage's optimizer.
  std::vector<std::string> stages;
  std::vector<Origin> origins;
  std::vector<double> points;
  /// Each point's objectives, in their own units, and then its constraints. A failed point has infinity throughout.
  std::vector<double> values;
  /// The earliest point of the lowest `merit`.
  std::size_t best = 0;

  [[nodiscard]] std::size_t size() const { return origins.size(); }
  [[nodiscard]] std::size_t width() const { return objectives + constraints; }
  [[nodiscard]] double score(std::size_t index) const { return values[index * width()]; }
  [[nodiscard]] std::span<const double> point(std::size_t index) const {
    return {points.data() + index * dimensions, dimensions};
  }
  [[nodiscard]] std::vector<double> copy_of_point(std::size_t index) const {
    return {point(index).begin(), point(index).end()};
  }
  [[nodiscard]] std::span<const double> values_of(std::size_t index) const {
    return {values.data() + index * width(), objectives};
  }
  [[nodiscard]] std::span<const double> constraints_of(std::size_t index) const {
    return {values.data() + index * width() + objectives, constraints};
  }
  [[nodiscard]] double violation(std::size_t index) const { return violation_of(constraints_of(index)); }

  /// Orders points by their violation, and then by their first value.
  [[nodiscard]] std::pair<double, double> merit(std::size_t index) const { return {violation(index), score(index)}; }
};

}  // namespace flockfit::search
