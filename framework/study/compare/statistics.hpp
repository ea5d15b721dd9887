// Tests are two-sided, and give SciPy's p-values wherever SciPy gives a number.
#pragma once

#include <span>
#include <vector>

#include "report/comparison.hpp"

namespace flockfit::study {

/// Quartiles are interpolated linearly. There must be a value.
[[nodiscard]] report::Spread spread_of(std::vector<double> values);

/// Student's test of paired differences. There must be two.
[[nodiscard]] double paired_t_p(std::span<const double> differences);

struct SignedRanks {
  double p = 1;
  /// Whether the negative differences have the larger sum of ranks.
  bool mostly_negative = false;
};

/// Wilcoxon's signed-rank test: exact for up to 50 differences, none of them zero or tied in size. Otherwise zeros are
/// dropped, and the normal approximation is corrected for ties.
[[nodiscard]] SignedRanks wilcoxon(std::span<const double> differences);

/// Holm's step-down correction, in the order given.
[[nodiscard]] std::vector<double> holm_adjusted(std::span<const double> p_values);

struct Ranking {
  /// 1 is the lowest score. Tied scores share the mean of their ranks.
  std::vector<double> mean_ranks;
  /// Friedman's test, corrected for ties. Absent below three contenders or two blocks.
  std::optional<double> friedman_p;
};

/// Each block has a score for every contender.
[[nodiscard]] Ranking rank_within(const std::vector<std::vector<double>>& blocks);

}  // namespace flockfit::study
