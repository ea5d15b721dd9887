#pragma once

#include <optional>
#include <vector>

#include "model/effects/probe.hpp"

namespace flockfit::model {

/// For each feature, its share of the mean squared change in the prediction when a row takes that feature from another
/// row (Jansen's estimate of Sobol's total index). The shares add up to 1, unless the model is constant.
///
/// Beyond 128 features, the leading ones are measured singly and the rest in groups, to keep the cost linear.
[[nodiscard]] std::vector<double> importance(const Probe& probe);

struct Interaction {
  std::size_t first = 0;
  std::size_t second = 0;
  /// The share of the predictions' variance that the two make together, beyond what each makes alone.
  double share = 0;
};

/// The strongest among the pairs of these features. Two tied ones cannot vary apart, and so are no pair.
[[nodiscard]] std::optional<Interaction> strongest_interaction(const Probe& probe, const Indices& features);

}  // namespace flockfit::model
