#pragma once

#include <cstdint>
#include <vector>

#include "model/design.hpp"
#include "model/term.hpp"

namespace flockfit::model {

/// For each kept feature, its share of the mean squared change in the prediction when a row takes that feature from
/// another row (Jansen's estimate of Sobol's total index). The shares add up to 1, unless the model is constant.
///
/// Beyond 512 features, the leading ones are measured singly and the rest in groups, to keep the cost linear.
[[nodiscard]] std::vector<double> importance(const Design& design, const Candidate& candidate, const Term& term,
                                             const data::Samples& samples, std::uint64_t seed);

}  // namespace flockfit::model
