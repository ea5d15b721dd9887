#pragma once

#include "model/exact/dual_fit.hpp"
#include "model/training.hpp"

namespace flockfit::model {

/// The exact regressor and its out-of-sample residuals, which come from the same factor where they can.
[[nodiscard]] Trained train_with_residuals(const Design& design, const Candidate& candidate,
                                           const data::Samples& samples, const data::Validation& validation,
                                           std::uint64_t seed);

[[nodiscard]] Term solve_exactly(const Design& design, const Candidate& candidate, const data::Samples& samples);

/// Throws the Failure that tells why a regressor's system cannot be solved.
[[noreturn]] void refuse_unsolvable(const Term& regressor);

}  // namespace flockfit::model
