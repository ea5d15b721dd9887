// Output warping, since one huge score would swamp a Gaussian process. Candidates come sorted, the best first.
#pragma once

#include <cmath>
#include <cstddef>
#include <flockfit/search.hpp>
#include <span>
#include <vector>

namespace bayes {

using Ranked = std::span<const flockfit::sdk::Candidate>;

/// How much worse a candidate is than an earlier one. It is halved, so that it cannot overflow.
inline double gap_between(Ranked seen, std::size_t earlier, std::size_t later) {
  return seen[later].score == seen[earlier].score ? 0 : seen[later].score / 2 - seen[earlier].score / 2;
}

/// The number of candidates before the scores jump to failures or penalties. A jump is a gap of more than 10,000 times
/// the range of the scores before it, and counts only after three distinct scores, which a model needs.
inline std::size_t count_before_cliff(Ranked seen) {
  std::size_t different = 1;
  for (std::size_t rank = 1; rank < seen.size(); ++rank) {
    const double gap = gap_between(seen, rank - 1, rank);
    if (different >= 3 && gap / 1e4 > gap_between(seen, 0, rank - 1)) return rank;
    if (gap > 0) ++different;
  }
  return seen.size();
}

/// Values from 0 upwards. No gap between neighbours stays wider than the span of the better half, which becomes 1. So
/// good scores keep their shape, while an outlier is only a step worse than the one before it.
inline std::vector<double> warped_scores(Ranked seen) {
  double span = 0;
  for (std::size_t rank = 1; rank < seen.size() && (span == 0 || rank <= seen.size() / 2); ++rank) {
    if (std::isfinite(seen[rank].score)) span = gap_between(seen, 0, rank);
  }
  std::vector<double> values(seen.size());
  for (std::size_t rank = 1; rank < seen.size(); ++rank) {
    const double gap = gap_between(seen, rank - 1, rank);
    values[rank] = values[rank - 1];
    if (gap > 0) values[rank] += gap < span ? gap / span : 1;
  }
  return values;
}

}  // namespace bayes
