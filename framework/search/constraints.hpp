// Deb's feasibility rules (2000): feasible points rank first, by their value, and the others by their violation.
// A constraint holds where its value is at most 0.
#pragma once

#include <algorithm>
#include <span>

namespace flockfit::search {

/// The sum of the amounts by which the constraints are broken. It is 0 for a feasible point.
[[nodiscard]] inline double violation_of(std::span<const double> constraints) {
  double sum = 0;
  for (const double value : constraints) sum += std::max(value, 0.0);
  return sum;
}

/// What an optimizer is told in place of an objective's value. It is the value itself for a feasible point. Any other
/// point gets a higher number, which rises with its violation. The rule never changes during a search, so the scores
/// that an optimizer remembers stay comparable with new ones.
[[nodiscard]] inline double constrained_score(double value, double violation) {
  // Some optimizers square scores, so these are small enough for the squares to be finite.
  constexpr double infeasible = 1e100;
  constexpr double largest_violation = 1e50;
  return violation > 0 ? infeasible * (1 + std::min(violation, largest_violation)) : std::min(value, infeasible / 2);
}

}  // namespace flockfit::search
