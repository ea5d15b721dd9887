#include "study/assessment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/importance.hpp"
#include "study/baselines.hpp"

namespace flockfit::study {
namespace {

template <class Items>
void extend(Items& items, const Items& more) {
  items.insert(items.end(), more.begin(), more.end());
}

bool refits(const Context& context, const data::Dataset& dataset) {
  return context.pipeline.model.refit && dataset.test.size() > 0;
}

std::vector<report::Named> ranked_importance(const model::Design& design, const model::Candidate& candidate,
                                             const model::Term& regressor, const data::Samples& samples,
                                             std::uint64_t seed) {
  const Indices kept = candidate.kept_features();
  const std::vector<double> shares = model::importance(design, candidate, regressor, samples, seed);
  std::vector<report::Named> named(kept.size());
  for (std::size_t k = 0; k < kept.size(); ++k) named[k] = {design.features[kept[k]].name, shares[k]};
  std::ranges::stable_sort(named, std::greater{}, &report::Named::value);
  return named;
}

/// Few test rows give a noisy error, so the margin grows as they get fewer.
void warn_of_optimism(report::RunResult& result) {
  const auto test_rows = static_cast<double>(result.dataset->test.size());
  const double ratio = result.test.rmse / result.held_out.rmse;
  if (test_rows == 0 || !(ratio > 1.5 + 4 / std::sqrt(test_rows)) || result.test.r2 > 0.9999) return;
  const char* cause = result.selects_features ? "The features were chosen by validation, which flatters them. Fewer "
                                                "may do better (see encoding.feature-weight.max_features)."
                                              : "The test rows may differ from the training rows, or training rows may "
                                                "repeat each other (see validation.group and data.ordered).";
  result.warnings.push_back(
      fmt::format("The test RMSE, {:.4g}, is {:.1f} times that of validation. {}", result.test.rmse, ratio, cause));
}

}  // namespace

data::Validation validation_of(const Context& context, const data::Dataset& dataset) {
  return data::plan_validation(dataset.train, context.pipeline.validation, dataset.ordered, context.pipeline.seed);
}

model::Trained train_on(const Context& context, const data::Dataset& dataset, const model::Design& design,
                        const model::Candidate& candidate) {
  const data::Validation validation = validation_of(context, dataset);
  const Indices wanted = model::rows_to_hold_out(dataset.train, validation, context.pipeline.seed);
  return model::train(design, candidate, dataset.train, validation, wanted, context.pipeline.seed);
}

model::Model calibrated_model(const data::Dataset& dataset, const model::Design& design,
                              const model::Candidate& candidate, const model::Trained& trained) {
  model::Model model = model::assemble(dataset, design, candidate, trained);
  model.intervals =
      model::calibrate(trained.held_out.residuals, data::picked(dataset.train.steps, trained.held_out.rows));
  return model;
}

Vector predict_test_rows(const Trial& trial, const model::Candidate& candidate, const model::Trained& trained) {
  const data::Samples& test = trial.dataset->test;
  return trained.regressor.predict(model::kept_columns(trial.design, candidate, test.x)) + test.offset;
}

model::Errors test_errors_of(const Context& context, const Tuned& tuned) {
  const data::Dataset& dataset = *tuned.trial.dataset;
  const model::Trained trained = model::train(tuned.trial.design, tuned.candidate, dataset.train,
                                              validation_of(context, dataset), {}, context.pipeline.seed);
  return model::measure(dataset.test.actual(), predict_test_rows(tuned.trial, tuned.candidate, trained));
}

model::Model model_to_save(const Context& context, const Trial& trial, const model::Candidate& candidate,
                           const model::Trained& trained) {
  if (!refits(context, *trial.dataset)) return calibrated_model(*trial.dataset, trial.design, candidate, trained);
  const data::Dataset whole = data::with_test_rows(*trial.dataset);
  const model::Trained refitted = train_on(context, whole, trial.design, candidate);
  return calibrated_model(whole, trial.design, candidate, refitted);
}

report::RunResult assess(const Context& context, const std::vector<data::Dataset>& forms, Tuned tuned) {
  const data::Dataset& dataset = *tuned.trial.dataset;
  const model::Design& design = tuned.trial.design;
  context.announce("Training the chosen model");
  report::RunResult result{.search = std::move(tuned.search),
                           .dataset = &dataset,
                           .validation = validation_of(context, dataset),
                           .kernel = design.kernel->configured().label,
                           .scale = design.scale,
                           .notes = dataset.notes,
                           .warnings = dataset.warnings};
  const model::Trained trained = train_on(context, dataset, design, tuned.candidate);
  result.approximation = trained.describe_approximation();
  extend(result.notes, tuned.notes);
  extend(result.warnings, tuned.warnings);
  extend(result.warnings, trained.warnings);

  const Vector actual = dataset.train.actual();
  result.train_predicted = trained.fitted + dataset.train.offset;
  result.train = model::measure(actual, result.train_predicted);
  result.held_out =
      model::measure(actual(trained.held_out.rows), actual(trained.held_out.rows) - trained.held_out.residuals);
  result.test_predicted = predict_test_rows(tuned.trial, tuned.candidate, trained);
  result.test = model::measure(dataset.test.actual(), result.test_predicted);
  result.baselines = baselines_of(context, forms.front(), result.notes);
  result.importance =
      ranked_importance(design, tuned.candidate, trained.regressor, dataset.train, context.pipeline.seed);
  result.selects_features = !tuned.front.subsets.empty();
  warn_of_optimism(result);

  result.refitted = refits(context, dataset);
  result.model = model_to_save(context, tuned.trial, tuned.candidate, trained);
  return result;
}

}  // namespace flockfit::study
