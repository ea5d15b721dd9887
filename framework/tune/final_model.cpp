#include "tune/final_model.hpp"

#include <exception>

namespace flockfit::tune {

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

FinalModel train_final(const FitPlan& plan, const Choice& choice, const Calibration& calibration,
                       std::optional<std::size_t> features) {
  const auto train = [&](const data::Samples& samples, const Indices& held) {
    return model::train(choice.trial->design, choice.candidate, samples, plan.validation(samples), held,
                        plan.spec.seed);
  };
  const data::Dataset& dataset = *choice.trial->dataset;
  FinalModel final{.choice = choice,
                   .trained = train(dataset.train, calibration.rows()),
                   .refitted = plan.spec.model.refit && dataset.test.size() > 0};
  if (final.refitted) {
    const data::Dataset whole = data::with_test_rows(dataset);
    final.model = model::assemble(whole, choice.trial->design, choice.candidate, train(whole.train, {}));
  } else {
    final.model = model::assemble(dataset, choice.trial->design, choice.candidate, final.trained);
  }
  final.held_out = calibration.errors(final.trained.held_out, features);
  final.model.intervals =
      model::calibrate(final.held_out.residuals, data::picked(dataset.train.steps, final.held_out.rows));
  return final;
}

Vector predict(const Choice& choice, const model::Trained& trained, const data::Samples& samples) {
  return trained.term.predict(model::kept_columns(choice.trial->design, choice.candidate, samples.x)) + samples.offset;
}

model::Errors test_errors(const FitPlan& plan, const std::vector<Choice>& ranked, const data::Fold* fold) {
  model::Errors errors;
  with_first_that_trains(ranked, [&](const Choice& choice) {
    const auto measure = [&](const data::Samples& train, const data::Samples& test) {
      const model::Trained trained =
          model::train(choice.trial->design, choice.candidate, train, plan.validation(train), {}, plan.spec.seed);
      errors = model::measure(test.actual(), predict(choice, trained, test));
    };
    const data::Dataset& dataset = *choice.trial->dataset;
    fold == nullptr ? measure(dataset.train, dataset.test)
                    : measure(dataset.train.subset(fold->train), dataset.train.subset(fold->held));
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
