#include "tune/fit.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "model/effects/importance.hpp"
#include "model/training.hpp"
#include "tune/baselines.hpp"
#include "tune/ensemble/ensemble.hpp"
#include "tune/evaluations.hpp"
#include "tune/final_model.hpp"
#include "tune/selection/selection.hpp"
#include "tune/selection/stability.hpp"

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

/// Empty after an interrupt.
std::optional<model::Errors> outer_errors(const FitPlan& plan, const search::Context& context, const data::Fold& fold) {
  if (!plan.spec.ensemble && !(plan.selection && plan.spec.validation.calibrate)) {
    const Tuned tuned = tune(plan, context, fold.train);
    return tuned.was_interrupted() ? std::nullopt : std::optional(test_errors(plan, tuned.ranked, &fold));
  }
  auto forms = std::make_shared<std::vector<data::Dataset>>();
  for (const data::Dataset& form : *plan.forms) forms->push_back(data::within_fold(form, fold.train, fold.held));
  FitSpec spec = plan.spec;
  spec.model.refit = false;
  const FitPlan inner = resolve(std::move(spec), plan.catalog, std::move(forms));
  if (plan.selection) {
    Tuned tuned = tune(inner, context);
    const Selection selection = conclude_selection(inner, context, Calibration(inner, context, tuned), tuned);
    if (tuned.was_interrupted()) return {};
    return selection.final.errors(selection.final.choice.trial->dataset->test);
  }
  const Ensemble ensemble = fit_ensemble(inner, context);
  if (ensemble.search.stopped_by == Stop::interrupted) return {};
  return ensemble.final.errors(ensemble.final.choice.trial->dataset->test);
}

/// In each fold, the errors of the model that the whole search finds without that fold. An interrupted run gets none.
void add_outer_errors(const FitPlan& plan, const search::Context& context, const std::vector<data::Fold>& folds,
                      FitResult& result) {
  for (std::size_t k = 0; k < folds.size() && result.search.stopped_by != Stop::interrupted; ++k) {
    const auto errors = outer_errors(plan, context.part(fmt::format("outer fold {}", k + 1)), folds[k]);
    if (errors) {
      result.outer.push_back(*errors);
    } else {
      result.search.stopped_by = Stop::interrupted;
      result.outer.clear();
    }
  }
}

std::vector<Named> ranked_importance(const FinalModel& final, std::uint64_t seed) {
  const auto& [trial, candidate, score] = final.choice;
  const Indices kept = candidate.kept_features();
  const std::vector<double> shares = model::importance({final.model, *trial->dataset, kept, seed});
  std::vector<Named> named(kept.size());
  for (std::size_t k = 0; k < kept.size(); ++k) named[k] = {trial->design.features[kept[k]].name, shares[k]};
  std::ranges::stable_sort(named, std::greater{}, &Named::value);
  return named;
}

void add_errors(const FinalModel& final, FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const Vector& class_weights = final.model.class_weights;
  const Matrix actual = dataset.train.actual();
  result.train_predicted = final.fitted;
  result.train = model::measure(actual, result.train_predicted, class_weights);
  result.held_out_method = final.held_out.method;
  result.held_out_rows = final.held_out.rows;
  result.held_out_predicted = final.held_predicted;
  result.held_out =
      model::measure(actual(result.held_out_rows, Eigen::indexing::all), final.held_predicted, class_weights);
  result.test_predicted = final.predict(dataset.test);
  result.test = model::measure(dataset.test.actual(), result.test_predicted, class_weights);
  if (actual.cols() == 1) result.test_intervals = final.with_intervals(dataset.test, result.test_predicted);
}

void warn_of_harder_test_rows(FitResult& result) {
  // Few test rows give a noisy error, so the margin grows as they get fewer.
  const auto test_rows = static_cast<double>(result.dataset->test.size());
  const double ratio = result.test.rmse / result.held_out.rmse;
  if (test_rows == 0 || !(ratio > 1.5 + 4 / std::sqrt(test_rows)) || result.test.r2 > 0.9999) return;
  // A few wrong classes can multiply a small error by chance.
  if (result.test.classes && result.test.headline() < 2 * result.held_out.headline() + 5 / test_rows) return;
  const std::string figures = result.test.classes
                                  ? fmt::format("error rate is {:.1f}%, against {:.1f}% in",
                                                100 * result.test.headline(), 100 * result.held_out.headline())
                                  : fmt::format("RMSE, {:.4g}, is {:.1f} times that of", result.test.rmse, ratio);
  // It puts the headline in doubt, and so comes before the warnings about single rows and cells.
  result.warnings.insert(
      result.warnings.begin(),
      fmt::format("The test {} validation. The test rows may differ from the training "
                  "rows, or training rows may repeat each other (see validation.group and data.ordered).",
                  figures));
}

/// All that follows from the final model, but the model itself. `notes` and `warnings` are those of its search.
FitResult assess(const FitPlan& plan, SearchResult search, const FinalModel& final, const Notes& notes,
                 const Notes& warnings) {
  const Trial& trial = *final.choice.trial;
  FitResult result{.search = std::move(search),
                   .dataset = {plan.forms, trial.dataset},
                   .validation = plan.validation(trial.dataset->train),
                   .kernel = trial.design.kernel->configured().label,
                   .scale = trial.design.scale,
                   .kept_features = final.choice.candidate.kept_features(),
                   .approximation = final.approximation,
                   .refitted = final.refitted.has_value(),
                   .importance = ranked_importance(final, plan.spec.seed),
                   .notes = trial.dataset->notes,
                   .warnings = trial.dataset->warnings};
  append(result.notes, notes);
  append(result.warnings, warnings);
  append(result.warnings, final.warnings);
  add_errors(final, result);
  warn_of_harder_test_rows(result);
  result.baselines = baselines_of(plan, result.notes);
  return result;
}

FitResult fit_members(const FitPlan& plan, const search::Context& context) {
  Ensemble ensemble = fit_ensemble(plan, context);
  FitResult result = assess(plan, std::move(ensemble.search), ensemble.final, {}, {});
  result.members = std::move(ensemble.members);
  result.model = std::move(ensemble.final.refitted ? *ensemble.final.refitted : ensemble.final.model);
  return result;
}

FitResult assess_single(const FitPlan& plan, Tuned tuned, const Calibration& calibration, FinalModel final,
                        Notes warnings) {
  if (final.held_out.rows.empty()) {
    warnings.push_back("The model has no validation error and no intervals. " + calibration.obstacle());
  }
  FitResult result = assess(plan, std::move(tuned.search), final, tuned.notes, warnings);
  result.calibrated = plan.spec.validation.calibrate;
  result.model = std::move(final.refitted ? *final.refitted : final.model);
  return result;
}

FitResult fit_subset(const FitPlan& plan, const search::Context& context) {
  Tuned tuned = tune(plan, context);
  std::vector<Named> stability = selection_stability(plan, context, tuned);
  const Calibration calibration(plan, context, tuned);
  Selection selection = conclude_selection(plan, context, calibration, tuned);
  FitResult result =
      assess_single(plan, std::move(tuned), calibration, std::move(selection.final), std::move(selection.warnings));
  result.selects_features = true;
  result.stability = std::move(stability);
  result.front = std::move(selection.front);
  result.payoff = std::move(selection.payoff);
  return result;
}

FitResult fit_winner(const FitPlan& plan, const search::Context& context) {
  Tuned tuned = tune(plan, context);
  Notes warnings = diagnose(plan, tuned);
  const Calibration calibration(plan, context, tuned);
  if (calibration.was_interrupted()) tuned.search.stopped_by = Stop::interrupted;
  context.announce("Training the chosen model");
  FinalModel final;
  if (with_first_that_trains(tuned.ranked,
                             [&](const Choice& choice) { final = train_final(plan, choice, calibration); }) > 0) {
    tuned.notes.push_back(fallback_note(tuned.best(), final.choice));
    warnings.clear();
  }
  tuned.search.score = final.choice.score;
  tuned.search.parameters = named_parameters(final.choice.trial->design, final.choice.candidate);
  return assess_single(plan, std::move(tuned), calibration, std::move(final), std::move(warnings));
}

}  // namespace

FitResult fit(const FitPlan& plan, const search::Context& context) {
  const SearchOptions& options = plan.spec.search;
  const std::vector<data::Fold> outer = outer_folds(plan);
  const std::size_t repeats = plan.spec.ensemble ? 1 : options.repeats;
  context.expect((repeats + (plan.selection ? 1 : repeats) * outer.size()) * options.limits.evaluations);
  FitResult result = plan.spec.ensemble ? fit_members(plan, context)
                     : plan.selection   ? fit_subset(plan, context)
                                        : fit_winner(plan, context);
  add_outer_errors(plan, context, outer, result);
  // A request that came after the search may still have cut training short.
  if (stop_requested()) result.search.stopped_by = Stop::interrupted;
  return result;
}

}  // namespace flockfit::tune
