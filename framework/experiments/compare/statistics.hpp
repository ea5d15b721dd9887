// Tests are two-sided.
#pragma once

#include <span>
#include <vector>

#include "experiments/compare/comparison.hpp"

namespace flockfit::experiments {

/// Quartiles are interpolated linearly. `values` must not be empty.
[[nodiscard]] Spread spread_of(std::vector<double> values);

/// The p-value of Student's paired t-test. It needs at least two differences.
[[nodiscard]] double paired_t_p(std::span<const double> differences);

struct SignedRanks {
  double p = 1;
  /// Whether the negative differences have the larger sum of ranks.
  bool mostly_negative = false;
};

/// Wilcoxon's signed-rank test. Zeros are dropped, and tied sizes share the mean of their ranks. It is exact, ties
/// included, for up to 500 nonzero differences; beyond that the normal approximation is corrected for ties.
[[nodiscard]] SignedRanks wilcoxon(std::span<const double> differences);

/// Scores that differ by rounding alone become the lowest among them. That is a difference of at most 1e-11 of their
/// size, plus `floor` for scores near zero.
[[nodiscard]] std::vector<double> without_rounding_noise(std::vector<double> scores, double floor);

/// Holm's step-down correction, in the order given.
[[nodiscard]] std::vector<double> holm_adjusted(std::span<const double> p_values);

struct Ranking {
  /// 1 is the lowest score. Tied scores share the mean of their ranks.
  std::vector<double> mean_ranks;
  /// Friedman's test, corrected for ties. Absent below three contenders or two blocks.
  std::optional<double> friedman_p;
};

/// Ranks the scores within each block. A block has a score for every contender.
[[nodiscard]] Ranking rank_within(const std::vector<std::vector<double>>& blocks);

}  // namespace flockfit::experiments
