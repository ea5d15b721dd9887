#pragma once

#include <vector>

#include "report/results.hpp"
#include "study/tuning.hpp"

namespace flockfit::study {

[[nodiscard]] data::Validation validation_of(const Context& context, const data::Dataset& dataset);

/// Trains on every training row, with held-out errors for the intervals.
[[nodiscard]] model::Trained train_on(const Context& context, const data::Dataset& dataset, const model::Design& design,
                                      const model::Candidate& candidate);

[[nodiscard]] model::Model calibrated_model(const data::Dataset& dataset, const model::Design& design,
                                            const model::Candidate& candidate, const model::Trained& trained);

/// In the target's units.
[[nodiscard]] Vector predict_test_rows(const Trial& trial, const model::Candidate& candidate,
                                       const model::Trained& trained);

/// Trains the chosen model on every training row of its dataset, and measures it on the test rows.
[[nodiscard]] model::Errors test_errors_of(const Context& context, const Tuned& tuned);

/// What was trained, or with model.refit a model that has also learned the test rows.
[[nodiscard]] model::Model model_to_save(const Context& context, const Trial& trial, const model::Candidate& candidate,
                                         const model::Trained& trained);

/// Trains the chosen model on every training row, and only then looks at the test rows. The result points into
/// `forms`, of which the first gives the baselines.
[[nodiscard]] report::RunResult assess(const Context& context, const std::vector<data::Dataset>& forms, Tuned tuned);

}  // namespace flockfit::study
