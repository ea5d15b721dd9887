#include "tune/final_model.hpp"

#include <exception>

#include "data/clusters.hpp"
#include "model/series/error_track.hpp"

namespace flockfit::tune {
namespace {

model::Trained train(const FitPlan& plan, const Choice& choice, const data::Samples& samples, const Indices& held) {
  return model::train(choice.trial->design, choice.candidate, samples, plan.validation(samples), held, plan.spec.seed);
}

model::Link link_for(const data::Samples& samples, const model::HeldOut& held_out) {
  const Matrix actual = samples.y(held_out.rows, Eigen::indexing::all);
  return model::fit_link(actual, actual - held_out.residuals, data::picked(samples.weights, held_out.rows));
}

Indices held_clusters(const FinalModel& final) {
  const data::Dataset& dataset = *final.choice.trial->dataset;
  return data::clusters_of(dataset.train.subset(final.held_out.rows), dataset.ordered);
}

/// `errors` has one for each held-out row.
model::Intervals intervals_from(const Vector& errors, const FinalModel& final) {
  const Indices steps = data::picked(final.choice.trial->dataset->train.steps, final.held_out.rows);
  return model::calibrate(errors, steps, held_clusters(final));
}

void calibrate_classes(FinalModel& final) {
  const data::Samples& samples = final.choice.trial->dataset->train;
  const Matrix actual = samples.y(final.held_out.rows, Eigen::indexing::all);
  final.model.link = link_for(samples, final.held_out);
  final.held_predicted = final.model.finish(actual - final.held_out.residuals);
  final.model.intervals = intervals_from(1 - actual.cwiseProduct(final.held_predicted).rowwise().sum().array(), final);
}

/// The term's input map, with each column divided by its width.
data::InputMap metric_inputs(const Choice& choice, const model::Term& term) {
  data::InputMap inputs = term.inputs;
  const Vector relevance = model::column_relevance(choice.trial->design, choice.candidate);
  for (Eigen::Index j = 0; j < relevance.size(); ++j) inputs.columns[j].spread /= relevance[j];
  return inputs;
}

Vector error_scales(const FinalModel& final, const data::Samples& samples, const Vector& predicted) {
  const Choice& choice = final.choice;
  return final.model.error_scales(model::kept_columns(choice.trial->design, choice.candidate, samples.x), predicted);
}

/// Calibrates a series again, with each error divided by the factor that its origin would have had.
void follow_recent_errors(const data::Samples& held, const Vector& scales, FinalModel& final) {
  model::Model& model = final.model;
  const Vector residuals = (held.actual() - final.held_predicted).cwiseQuotient(scales);
  model.recent_errors = model::usual_errors(model.intervals, residuals, held.steps);
  const model::ErrorTrack track(model, held, final.held_predicted, scales);
  model.intervals = intervals_from(residuals.cwiseQuotient(track.factors(held.origins)), final);
  model.recent_errors = track.latest();
}

void calibrate_numbers(const FitPlan& plan, FinalModel& final) {
  const Choice& choice = final.choice;
  const data::Samples& samples = choice.trial->dataset->train;
  const Indices& rows = final.held_out.rows;
  const Vector actual = samples.actual()(rows, 0);
  final.held_predicted = final.model.finish(actual - final.held_out.residuals);
  const Vector residuals = actual - final.held_predicted;
  Vector scales = Vector::Ones(residuals.size());
  const std::optional<bool> adapts = plan.spec.model.adaptive_intervals;
  if (adapts == true) {
    const Matrix x = model::kept_columns(choice.trial->design, choice.candidate, samples.x);
    if (auto fitted =
            model::fit_error_scale(metric_inputs(choice, final.model.terms.front()), x, x(rows, Eigen::indexing::all),
                                   final.held_predicted, residuals, held_clusters(final), plan.spec.seed)) {
      final.model.error_scale = std::move(fitted->scale);
      scales = std::move(fitted->held_out);
    }
  }
  final.model.intervals = intervals_from(residuals.cwiseQuotient(scales), final);
  // A soft sensor is not told the target, so it never learns of its errors.
  const data::Schema& schema = final.model.schema;
  if (adapts != false && schema.is_series() && !schema.series->is_soft_sensor)
    follow_recent_errors(samples.subset(rows), scales, final);
}

/// The same model, trained on the test rows too. It keeps its calibration.
model::Model refit(const FitPlan& plan, const std::vector<Part>& parts, const FinalModel& final) {
  const model::Model& tested = final.model;
  const Choice& leader = parts.front().choice;
  const data::Dataset whole = data::with_test_rows(*leader.trial->dataset);
  std::vector<model::Term> terms;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    Trial trial = *parts[k].choice.trial;
    if (!trial.design.target.takes(whole.train.y)) trial.design.target = {};
    const Choice choice{&trial, parts[k].choice.candidate};
    terms.emplace_back(train(plan, choice, whole.train, {}).term).weight = tested.terms[k].weight;
  }
  model::Model model = model::assemble(whole, leader.trial->design, leader.candidate, std::move(terms));
  model.link = tested.link;
  model.intervals = tested.intervals;
  model.error_scale = tested.error_scale;
  if (tested.recent_errors) {
    const data::Samples& test = leader.trial->dataset->test;
    const Vector predicted = final.predict(test);
    model.recent_errors = model::ErrorTrack(tested, test, predicted, error_scales(final, test, predicted)).latest();
  }
  return model;
}

}  // namespace

std::size_t with_first_that_trains(const std::vector<Choice>& ranked, const std::function<void(const Choice&)>& train) {
  std::vector<Choice> choices = ranked;
  const model::ParameterSpace& space = ranked.front().trial->design.parameters;
  const std::size_t gamma = space.ridge().first;
  for (Choice smoother = ranked.front(); (smoother.candidate.parameters[gamma] /= 30) >= space[gamma].low;) {
    choices.push_back(smoother);
  }
  std::exception_ptr first_failure;
  for (std::size_t position = 0; position < choices.size(); ++position) {
    try {
      train(choices[position]);
      return position;
    } catch (const model::Unsolvable&) {
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  std::rethrow_exception(first_failure);
}

FinalModel finish_model(const FitPlan& plan, std::vector<Part> parts, model::HeldOut held_out) {
  FinalModel final{.choice = parts.front().choice,
                   .held_out = std::move(held_out),
                   .approximation = parts.front().trained.describe_approximation(),
                   .warnings = parts.front().trained.warnings};
  const auto& [trial, candidate, score] = final.choice;
  const data::Dataset& dataset = *trial->dataset;
  std::vector<model::Term> terms;
  Matrix sum = Matrix::Zero(dataset.train.y.rows(), dataset.train.y.cols());
  for (Part& part : parts) {
    sum += part.trained.term.weight * part.trained.fitted;
    terms.push_back(std::move(part.trained.term));
  }
  final.model = model::assemble(dataset, trial->design, candidate, std::move(terms));
  dataset.train.has_classes() ? calibrate_classes(final) : calibrate_numbers(plan, final);
  final.fitted = final.model.finish(std::move(sum), dataset.train.offset);
  if (plan.spec.model.refit && dataset.test.size() > 0) {
    final.refitted = refit(plan, parts, final);
    append(final.warnings, model::warn_of_bounds(*final.refitted, dataset.test.actual()));
  }
  return final;
}

FinalModel train_final(const FitPlan& plan, const Choice& choice, const Calibration& calibration,
                       std::span<const double> burdens) {
  std::vector<Part> parts{{choice, train(plan, choice, choice.trial->dataset->train, calibration.rows())}};
  model::HeldOut held_out = calibration.errors(parts.front().trained.held_out, burdens);
  return finish_model(plan, std::move(parts), std::move(held_out));
}

Matrix FinalModel::predict(const data::Samples& samples) const {
  return model.predict(model::kept_columns(choice.trial->design, choice.candidate, samples.x), samples.offset);
}

model::Errors FinalModel::errors(const data::Samples& samples) const {
  return model::measure(samples.actual(), predict(samples), model.class_weights);
}

model::Bounded FinalModel::with_intervals(const data::Samples& samples, const Vector& predicted) const {
  const Vector scales = error_scales(*this, samples, predicted);
  if (!model.schema.is_series()) return model.with_scales(predicted, scales, model::usual_level);
  return model::ErrorTrack(model, samples, predicted, scales)
      .with_intervals(samples, predicted, scales, model::usual_level);
}

model::Errors test_errors(const FitPlan& plan, const std::vector<Choice>& ranked, const data::Fold* fold) {
  model::Errors errors;
  with_first_that_trains(ranked, [&](const Choice& choice) {
    const auto measure = [&](const data::Dataset& dataset) {
      const data::Samples& samples = dataset.train;
      // Classes need held-out outputs, to turn them into probabilities.
      const Indices held = samples.has_classes()
                               ? model::rows_to_hold_out(samples, plan.validation(samples),
                                                         data::positions(0, samples.size()), plan.spec.seed)
                               : Indices();
      model::Trained trained = train(plan, choice, samples, held);
      FinalModel final{choice,
                       model::assemble(dataset, choice.trial->design, choice.candidate, {std::move(trained.term)})};
      if (samples.has_classes()) final.model.link = link_for(samples, trained.held_out);
      errors = final.errors(dataset.test);
    };
    const data::Dataset& dataset = *choice.trial->dataset;
    fold == nullptr ? measure(dataset) : measure(data::within_fold(dataset, fold->train, fold->held));
  });
  return errors;
}

std::string fallback_note(const Choice& best, const Choice& taken) {
  const auto gamma = [](const Choice& choice) {
    return choice.candidate.parameters[choice.trial->design.parameters.ridge().first];
  };
  return fmt::format(
      "The best candidate ({}, gamma = {:.3g}) cannot be solved accurately on all rows, so the model is the best one "
      "that can ({}, gamma = {:.3g}).",
      best.trial->name, gamma(best), taken.trial->name, gamma(taken));
}

}  // namespace flockfit::tune
