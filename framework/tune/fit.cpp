#include "tune/fit.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "model/training.hpp"
#include "tune/baselines.hpp"
#include "tune/evaluations.hpp"
#include "tune/final_model.hpp"
#include "tune/selection/selection.hpp"

namespace flockfit::tune {
namespace {

/// The folds of validation.outer_folds. Throws InputError if the rows are too few, which is then known before any
/// search.
std::vector<data::Fold> outer_folds(const FitPlan& plan) {
  ValidationOptions outer = plan.spec.validation;
  if (outer.outer_folds == 0) return {};
  const data::Dataset& dataset = plan.dataset();
  outer.folds = outer.outer_folds;
  if (outer.method != ValidationMethod::rolling) outer.method.reset();
  try {
    const std::uint64_t seed = Random(plan.spec.seed, "outer folds").bits();
    std::vector<data::Fold> folds = data::plan_validation(dataset.train, outer, dataset.ordered, seed).folds;
    for (const data::Fold& fold : folds) static_cast<void>(plan.validation(dataset.train.subset(fold.train)));
    return folds;
  } catch (const InputError&) {
    throw InputError(
        "validation.outer_folds = {}: {} training rows are too few, or in too few groups, for that many folds with "
        "validation inside each. Use fewer folds or more data.",
        outer.folds, dataset.train.size());
  }
}

/// In each fold, the errors of the model that the whole search finds without that fold. An interrupted run gets none.
void add_outer_errors(const FitPlan& plan, const search::Context& context, const std::vector<data::Fold>& folds,
                      FitResult& result) {
  for (std::size_t k = 0; k < folds.size() && result.search.stopped_by != Stop::interrupted; ++k) {
    const Tuned tuned = tune(plan, context.part(fmt::format("outer fold {}", k + 1)), folds[k].train);
    if (tuned.was_interrupted()) {
      result.search.stopped_by = Stop::interrupted;
      result.outer.clear();
    } else {
      result.outer.push_back(test_errors(plan, tuned.ranked, &folds[k]));
    }
  }
}

std::vector<Named> ranked_importance(const FinalModel& final, std::uint64_t seed) {
  const auto& [trial, candidate, score] = final.choice;
  const std::vector<double> shares =
      model::importance(trial->design, candidate, final.trained.term, trial->dataset->train, seed);
  const Indices kept = candidate.kept_features();
  std::vector<Named> named(kept.size());
  for (std::size_t k = 0; k < kept.size(); ++k) named[k] = {trial->design.features[kept[k]].name, shares[k]};
  std::ranges::stable_sort(named, std::greater{}, &Named::value);
  return named;
}

void add_errors(const FinalModel& final, FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const Vector actual = dataset.train.actual();
  result.train_predicted = final.trained.fitted + dataset.train.offset;
  result.train = model::measure(actual, result.train_predicted);
  const Vector held_actual = actual(final.held_out.rows);
  result.held_out = model::measure(held_actual, held_actual - final.held_out.residuals);
  result.held_out_method = final.held_out.method;
  result.held_out_rows = final.held_out.rows.size();
  result.test_predicted = predict(final.choice, final.trained, dataset.test);
  result.test = model::measure(dataset.test.actual(), result.test_predicted);
}

void add_validation_warnings(const Calibration& calibration, FitResult& result) {
  if (result.held_out_rows == 0) {
    result.warnings.push_back("The model has no validation error and no intervals. " + calibration.obstacle());
  }
  // Few test rows give a noisy error, so the margin grows as they get fewer.
  const auto test_rows = static_cast<double>(result.dataset->test.size());
  const double ratio = result.test.rmse / result.held_out.rmse;
  if (test_rows == 0 || !(ratio > 1.5 + 4 / std::sqrt(test_rows)) || result.test.r2 > 0.9999) return;
  result.warnings.push_back(fmt::format(
      "The test RMSE, {:.4g}, is {:.1f} times that of validation. The test rows may differ from the training "
      "rows, or training rows may repeat each other (see validation.group and data.ordered).",
      result.test.rmse, ratio));
}

}  // namespace

FitResult fit(const FitPlan& plan, const search::Context& context) {
  const SearchOptions& options = plan.spec.search;
  const std::vector<data::Fold> outer = outer_folds(plan);
  context.expect((options.repeats + (plan.selection ? 1 : options.repeats) * outer.size()) *
                 options.limits.evaluations);

  Tuned tuned = tune(plan, context);
  const Notes bound_warnings = diagnose(plan, tuned);
  std::vector<Named> stability = selection_stability(plan, context, tuned);
  const Calibration calibration(plan, context, tuned);
  if (calibration.was_interrupted()) tuned.search.stopped_by = Stop::interrupted;

  context.announce("Training the chosen model");
  FinalModel final;
  const bool fell_back = with_first_that_trains(tuned.ranked, [&](const Choice& choice) {
                           final = train_final(plan, choice, calibration);
                         }) > 0;
  const Trial& trial = *final.choice.trial;

  FitResult result{.search = std::move(tuned.search),
                   .dataset = {plan.forms, trial.dataset},
                   .validation = plan.validation(trial.dataset->train),
                   .kernel = trial.design.kernel->configured().label,
                   .scale = trial.design.scale,
                   .kept_features = final.choice.candidate.kept_features(),
                   .approximation = final.trained.describe_approximation(),
                   .refitted = final.refitted,
                   .importance = ranked_importance(final, plan.spec.seed),
                   .selects_features = plan.selection.has_value(),
                   .stability = std::move(stability),
                   .notes = trial.dataset->notes,
                   .warnings = trial.dataset->warnings};
  result.search.score = final.choice.score;
  result.search.parameters = plan.selection ? used_parameters(final.choice, tuned.front)
                                            : named_parameters(trial.design, final.choice.candidate);
  append(result.notes, tuned.notes);
  if (fell_back) result.notes.push_back(fallback_note(tuned.best(), final.choice));
  append(result.warnings, fell_back ? Notes() : bound_warnings);
  append(result.warnings, final.trained.warnings);
  add_errors(final, result);
  result.calibrated = plan.spec.validation.calibrate;
  add_validation_warnings(calibration, result);
  result.baselines = baselines_of(plan, result.notes);
  if (plan.selection && plan.selection->seeks_front) {
    context.announce("Training a model for each point of the front");
    result.front = front_points(plan, tuned.front, calibration, final);
  }
  result.model = std::move(final.model);
  add_outer_errors(plan, context, outer, result);
  // A request that came after the search may still have cut training short.
  if (stop_requested()) result.search.stopped_by = Stop::interrupted;
  return result;
}

}  // namespace flockfit::tune
