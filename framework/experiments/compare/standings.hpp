// How optimizers fare over several comparisons, after Demšar (2006).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "experiments/compare/comparison.hpp"

namespace flockfit::experiments {

struct Standings {
  struct Entry {
    /// Over the comparisons, of `Contender::rank_of_mean`.
    double mean_rank = 0;
    /// The comparisons in which it was better than the control, no different, and worse.
    std::size_t wins = 0;
    std::size_t ties = 0;
    std::size_t losses = 0;
    /// The p-value of the gap to the control's mean rank, with Holm's correction. Absent for the control.
    std::optional<double> holm_p;
  };

  /// One for each contender.
  std::vector<Entry> entries;
  std::optional<double> friedman_p;
  /// Nemenyi's: mean ranks that are further apart than this differ at p < 0.05. It is 0 for one contender.
  double critical_difference = 0;

  /// The positions of the contenders, the best mean rank first.
  [[nodiscard]] std::vector<std::size_t> order() const;
};

/// There must be at least one comparison, and all must have the same contenders.
[[nodiscard]] Standings standings_over(std::span<const Comparison> cases);

}  // namespace flockfit::experiments
