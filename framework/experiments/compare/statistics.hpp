// The statistical tests of a comparison. All are two-sided.
#pragma once

#include <span>
#include <vector>

#include "experiments/compare/comparison.hpp"

namespace flockfit::experiments {

inline constexpr double significance = 0.05;

/// The positions of the values, the lowest first. Equal ones keep their order.
[[nodiscard]] std::vector<std::size_t> rising_order(std::span<const double> values);

/// The p-value of a standard normal statistic.
[[nodiscard]] double normal_p(double z);

/// A quantile of the studentized range of `count` values, with infinite degrees of freedom.
[[nodiscard]] double range_quantile(std::size_t count, double probability);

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

struct RankSum {
  double p = 1;
  /// The chance that a value of the first sample is below one of the second, with a tie as half.
  double chance_lower = 0.5;
};

/// Wilcoxon's rank-sum test, which is also Mann and Whitney's. It is exact for samples of up to 8 with no ties.
/// Otherwise it is the normal approximation, corrected for ties and for continuity, as papers print it.
[[nodiscard]] RankSum rank_sum(std::span<const double> first, std::span<const double> second);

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
