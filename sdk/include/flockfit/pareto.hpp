// For optimizers that take several objectives at once.
#pragma once

#include <flockfit/search.hpp>
#include <span>

namespace flockfit::sdk {

/// Weak dominance: whether `a` is no worse than `b` in every objective.
inline bool covers(std::span<const double> a, std::span<const double> b) {
  for (std::size_t k = 0; k < a.size(); ++k) {
    if (a[k] > b[k]) return false;
  }
  return true;
}

/// All of a scored candidate's objectives, even if there is just one. The span points into the candidate.
inline std::span<const double> values_of(const Candidate& candidate) {
  return candidate.objectives.empty() ? std::span(&candidate.score, 1) : std::span(candidate.objectives);
}

/// Pareto dominance: whether `a` is no worse than `b` in every objective, and better in at least one.
inline bool dominates(const Candidate& a, const Candidate& b) {
  return covers(values_of(a), values_of(b)) && !covers(values_of(b), values_of(a));
}

}  // namespace flockfit::sdk
