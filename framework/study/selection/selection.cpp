#include "study/selection/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "study/assessment.hpp"
#include "study/evaluations.hpp"

namespace flockfit::study {
namespace {

std::vector<std::string> kept_names(const Trial& trial, const model::Candidate& candidate) {
  std::vector<std::string> names;
  for (const std::size_t feature : candidate.kept_features()) names.push_back(trial.design.features[feature].name);
  return names;
}

/// The values that the model uses: none of a dropped feature's, and the weights if they scale.
std::vector<report::Named> used_parameters(const model::Design& design, const model::Candidate& candidate,
                                           bool with_weights) {
  Indices used = model::Setting(design, candidate).sources;
  used.erase(std::unique(used.begin(), used.end()), used.end());
  std::vector<report::Named> named = data::picked(named_parameters(design, candidate), used);
  for (const std::size_t feature : with_weights ? candidate.kept_features() : Indices()) {
    named.push_back({fmt::format("weight[{}]", design.features[feature].name), candidate.weights[feature], "weight"});
  }
  return named;
}

bool weights_scale(const Front& front) {
  return std::ranges::any_of(front.subsets, [](const Subset& subset) {
    return std::ranges::any_of(subset.candidate.weights, [](double weight) { return weight != 0 && weight != 1; });
  });
}

std::vector<report::FrontPoint> front_points(const Context& context, const Trial& trial, const Front& front,
                                             const report::RunResult& result) {
  context.announce("Training a model for each point of the front");
  const data::Dataset& dataset = *trial.dataset;
  const bool with_weights = weights_scale(front);
  std::vector<report::FrontPoint> points;
  // One at a time: training uses every core, and as much memory as the pipeline allows.
  for (const Subset& subset : front.subsets) {
    report::FrontPoint& point = points.emplace_back(report::FrontPoint{
        kept_names(trial, subset.candidate), used_parameters(trial.design, subset.candidate, with_weights),
        subset.score, subset.standard_error, result.test.rmse, points.size() == front.chosen});
    if (point.chosen) {
      point.model = result.model;
      continue;
    }
    const model::Trained trained = train_on(context, dataset, trial.design, subset.candidate);
    point.test_rmse = model::measure(dataset.test.actual(), predict_test_rows(trial, subset.candidate, trained)).rmse;
    point.model = model_to_save(context, trial, subset.candidate, trained);
  }
  return points;
}

/// Searches that shared their folds would all find the same lucky features, so each repeat draws its own.
std::vector<report::Named> stability(const Context& context, const std::vector<data::Dataset>& forms, Tuned& first) {
  std::vector<std::string> chosen = kept_names(first.trial, first.candidate);
  double repeats = 1;
  for (std::size_t repeat = 1; repeat < context.pipeline.search->repeats; ++repeat) {
    pipeline::Pipeline pipeline = context.pipeline;
    pipeline.seed = context.repeat(repeat).seed;
    const Context reseeded{pipeline, context.catalog, context.services, context.name, pipeline.seed};
    const Tuned tuned = tune(reseeded.part(fmt::format("repeat {}", repeat + 1)), forms);
    if (tuned.was_interrupted()) {
      first.search.stopped_by = tuned.search.stopped_by;
      break;
    }
    std::ranges::copy(kept_names(tuned.trial, tuned.candidate), std::back_inserter(chosen));
    ++repeats;
  }

  // The forms of a series name their features differently, so a repeat may have chosen some that the first lacks.
  std::vector<std::string> names;
  for (const data::Feature& feature : first.trial.design.features) names.push_back(feature.name);
  for (const std::string& name : chosen) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  std::vector<report::Named> shares;
  shares.reserve(names.size());
  for (const std::string& name : names) {
    shares.push_back({name, static_cast<double>(std::ranges::count(chosen, name)) / repeats});
  }
  std::ranges::stable_sort(shares, std::greater{}, &report::Named::value);
  return shares;
}

}  // namespace

report::RunResult select_features(const Context& context, const std::vector<data::Dataset>& forms) {
  const pipeline::SearchOptions& options = *context.pipeline.search;
  Tuned tuned = tune(context, forms);
  const Trial trial = tuned.trial;
  const Front front = tuned.front;
  std::vector<report::Named> shares;
  if (options.repeats > 1 && !tuned.was_interrupted()) {
    shares = stability(context, forms, tuned);
  }
  tuned.search.parameters = used_parameters(trial.design, tuned.candidate, weights_scale(front));

  report::RunResult result = assess(context, forms, std::move(tuned));
  result.stability = std::move(shares);
  if (!result.stability.empty()) {
    result.notes.emplace_back(
        "The model and evaluations.csv are of the first repeat. The others, each with folds of its own, only count "
        "towards stability.csv.");
  }
  if (seeks_front(options)) result.front = front_points(context, trial, front, result);
  return result;
}

}  // namespace flockfit::study
