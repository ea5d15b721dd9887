// A Gaussian prior on the parameters that each feature has for itself. Without it, dozens of them fit noise.
#pragma once

#include <vector>

#include "model/design.hpp"

namespace flockfit::model {

/// -2 times the log density of the prior, up to a constant, and its derivative by each parameter.
struct Penalty {
  double value = 0;
  std::vector<double> gradient;
};

/// The logarithms of widths are drawn to their mean, with the precision `design.prior`. Any other parameter is drawn to
/// the middle of its range, with that precision in units of a twentieth of the range.
[[nodiscard]] Penalty prior_penalty(const Design& design, const Candidate& candidate);

}  // namespace flockfit::model
