#pragma once

#include <functional>

#include "model/model.hpp"
#include "tune/calibration.hpp"

namespace flockfit::tune {

/// Calls `train` with each choice in turn until one call does not throw model::Unsolvable. After the last choice come
/// copies of the first with ever lower gamma, within its range. Returns the position of the choice that was taken,
/// counting on through those copies, and throws the first Unsolvable if none was.
std::size_t with_first_that_trains(const std::vector<Choice>& ranked, const std::function<void(const Choice&)>& train);

/// A model that has learned every training row, ready to be saved.
struct FinalModel {
  Choice choice;
  /// Of the training rows alone, even if `model` went on to learn the test rows.
  model::Trained trained;
  /// What the intervals were calibrated on.
  model::HeldOut held_out;
  model::Model model;
  bool refitted = false;
};

/// Throws model::Unsolvable. `features` is as in `Calibration::errors`.
[[nodiscard]] FinalModel train_final(const FitPlan& plan, const Choice& choice, const Calibration& calibration,
                                     std::optional<std::size_t> features = {});

/// In the target's units.
[[nodiscard]] Vector predict(const Choice& choice, const model::Trained& trained, const data::Samples& samples);

/// Trains the first choice that can be trained, and measures it: on the fold, or without one on the test rows.
[[nodiscard]] model::Errors test_errors(const FitPlan& plan, const std::vector<Choice>& ranked,
                                        const data::Fold* fold = nullptr);

/// The note for a model that is not the search's best candidate.
[[nodiscard]] std::string fallback_note(const Choice& best, const Choice& taken);

}  // namespace flockfit::tune
