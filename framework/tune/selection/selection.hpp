// From the front that a search found to the model that a selection returns.
#pragma once

#include <memory>
#include <optional>

#include "tune/final_model.hpp"

namespace flockfit::tune {

struct Selection {
  FinalModel final;
  /// Empty with one objective.
  std::vector<FrontPoint> front;
  std::optional<Payoff> payoff;
  Notes warnings;
  /// The plan of the model of all features. It is kept alive here, since `final` may point to one of its trials.
  std::shared_ptr<const FitPlan> baseline_plan;
};

/// Trains the front's subsets and a model of all features, and chooses among them by their errors on the calibration's
/// rows. The chosen one's score and parameters take the place of those in `tuned`.
[[nodiscard]] Selection conclude_selection(const FitPlan& plan, const search::Context& context,
                                           const Calibration& calibration, Tuned& tuned);

}  // namespace flockfit::tune
