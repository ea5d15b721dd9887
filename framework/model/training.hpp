#pragma once

#include <cstdint>
#include <string>

#include "data/folds.hpp"
#include "model/design.hpp"
#include "model/term.hpp"

namespace flockfit::model {

struct Trained {
  Term regressor;
  /// The regressor's predictions of y for the training samples.
  Vector fitted;
  /// y less its prediction without that row; NaN where there is none. Intervals are calibrated on these.
  Vector residuals;
  /// A sentence on what was approximated; empty if nothing was.
  std::string approximation;
  Notes warnings;
};

/// Trains on every sample, exactly while that is cheap. Throws Failure if the system cannot be solved.
[[nodiscard]] Trained train(const Design& design, const Candidate& candidate, const data::Samples& samples,
                            const data::Validation& validation, std::uint64_t seed);

/// Always exact, and nothing but the regressor.
[[nodiscard]] Term train_exactly(const Design& design, const Candidate& candidate, const data::Samples& samples);

/// All of the regressor but alpha and the bias, with every sample as a centre.
[[nodiscard]] Term untrained(const Design& design, const Candidate& candidate, const data::Samples& samples);

/// The columns of `x` that the candidate keeps, as its regressor takes them.
[[nodiscard]] Matrix kept_columns(const Design& design, const Candidate& candidate, const Matrix& x);

}  // namespace flockfit::model
