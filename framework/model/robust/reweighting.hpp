// Iteratively reweighted LS-SVM (Suykens, De Brabanter, Lukas and Vandewalle 2002), on leave-one-out errors: a flexible
// model bends towards an outlier, which hides it from the training errors.
#pragma once

#include "data/samples.hpp"
#include "model/design.hpp"

namespace flockfit::model {

/// The relative size of each row's error under a pilot model. The pilot has a kernel and a scaling of its own and tunes
/// itself, so that every design and every candidate is judged on the same rows.
[[nodiscard]] Vector screen(const Design& design, const data::Samples& samples);

struct Reweighted {
  /// At full weight, these targets give the model that the real ones give at their robust weights.
  Vector y;
  /// The relative size of each row's error.
  Vector sizes;
};

[[nodiscard]] Reweighted reweight(const Design& design, const Candidate& candidate, const data::Samples& samples);

}  // namespace flockfit::model
