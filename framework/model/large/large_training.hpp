#pragma once

#include "model/training.hpp"

namespace flockfit::model {

/// Whether so many rows are within model.exact_rows and the memory budget. After Ctrl-C, only a quick solve is.
[[nodiscard]] bool is_exact_affordable(const Design& design, const data::Samples& samples);

/// Learns every row through a low-rank model, with local corrections if those help. The last fold of `validation`
/// chooses the rank and judges the corrections before it is learned too, and gives the residuals. Sets no `fitted`.
[[nodiscard]] Trained train_approximately(const Design& design, const Candidate& candidate,
                                          const data::Samples& samples, const data::Validation& validation,
                                          std::uint64_t seed);

}  // namespace flockfit::model
