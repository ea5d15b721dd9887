#pragma once

#include <functional>

#include "model/model.hpp"
#include "tune/calibration.hpp"

namespace flockfit::tune {

/// Calls `train` with each choice in turn until one call does not throw model::Unsolvable. After the last choice come
/// copies of the first with ever lower gamma, within its range. Returns the position of the choice that was taken,
/// counting on through those copies, and throws the first Unsolvable if none was.
std::size_t with_first_that_trains(const std::vector<Choice>& ranked, const std::function<void(const Choice&)>& train);

/// A model that has learned every training row, and is calibrated.
struct FinalModel {
  /// Of the term with the most weight.
  Choice choice;
  model::Model model;
  /// With model.refit, the model to save in its place, which has learned the test rows too.
  std::optional<model::Model> refitted;
  /// The predictions for the training rows.
  Matrix fitted;
  /// What it was calibrated on, and the out-of-sample predictions for those rows.
  model::HeldOut held_out;
  Matrix held_predicted;
  /// A sentence for the user. Empty if the model is exact.
  std::string approximation;
  Notes warnings;

  /// For samples with all of the dataset's features.
  [[nodiscard]] Matrix predict(const data::Samples& samples) const;
  [[nodiscard]] model::Errors errors(const data::Samples& samples) const;
  /// For test samples. A series' intervals follow the errors that were known at each origin.
  [[nodiscard]] model::Bounded with_intervals(const data::Samples& samples, const Vector& predicted) const;
};

/// One term of a model, with what it was trained from.
struct Part {
  Choice choice;
  model::Trained trained;
};

/// Sums the parts, which have the same dataset and features, and calibrates the sum on its `held_out` residuals.
[[nodiscard]] FinalModel finish_model(const FitPlan& plan, std::vector<Part> parts, model::HeldOut held_out);

/// A model of one term. Throws model::Unsolvable. `burdens` are as in `Calibration::errors`.
[[nodiscard]] FinalModel train_final(const FitPlan& plan, const Choice& choice, const Calibration& calibration,
                                     std::span<const double> burdens = {});

/// Trains the first choice that can be trained, and measures it: on the fold, or without one on the test rows.
[[nodiscard]] model::Errors test_errors(const FitPlan& plan, const std::vector<Choice>& ranked,
                                        const data::Fold* fold = nullptr);

/// The note for a model that is not the search's best candidate.
[[nodiscard]] std::string fallback_note(const Choice& best, const Choice& taken);

}  // namespace flockfit::tune
