#include "tune/selection/selection.hpp"

#include <algorithm>

#include "tune/evaluations.hpp"

namespace flockfit::tune {
namespace {

std::vector<std::string> kept_names(const Choice& choice) {
  std::vector<std::string> names;
  for (const std::size_t feature : choice.candidate.kept_features()) {
    names.push_back(choice.trial->design.features[feature].name);
  }
  return names;
}

}  // namespace

std::vector<Named> used_parameters(const Choice& choice, const Front& front) {
  const model::Design& design = choice.trial->design;
  Indices used = model::Setting(design, choice.candidate).sources;
  used.erase(std::unique(used.begin(), used.end()), used.end());
  std::vector<Named> named = data::picked(named_parameters(design, choice.candidate), used);
  const bool weights_scale = std::ranges::any_of(front.subsets, [](const Subset& subset) {
    return std::ranges::any_of(subset.candidate.weights, [](double weight) { return weight != 0 && weight != 1; });
  });
  for (const std::size_t feature : weights_scale ? choice.candidate.kept_features() : Indices()) {
    named.push_back(
        {fmt::format("weight[{}]", design.features[feature].name), choice.candidate.weights[feature], "weight"});
  }
  return named;
}

std::vector<FrontPoint> front_points(const FitPlan& plan, const Front& front, const Calibration& calibration,
                                     const FinalModel& chosen) {
  const Trial* const trial = chosen.choice.trial;
  const data::Samples& test = trial->dataset->test;
  std::vector<FrontPoint> points;
  // One at a time: training uses every core, and as much memory as the plan allows.
  for (const Subset& subset : front.subsets) {
    const bool is_chosen = points.size() == front.chosen;
    const auto add = [&](const FinalModel& final) {
      const double error = final.errors(test).headline();
      points.push_back({kept_names(final.choice), used_parameters(final.choice, front), subset.score,
                        subset.standard_error, error, is_chosen, final.refitted.value_or(final.model)});
    };
    if (is_chosen) {
      add(chosen);
    } else {
      with_first_that_trains({{trial, subset.candidate, subset.score}},
                             [&](const Choice& choice) { add(train_final(plan, choice, calibration, subset.size)); });
    }
  }
  return points;
}

std::vector<Named> selection_stability(const FitPlan& plan, const search::Context& context, Tuned& first) {
  if (!plan.selection || plan.spec.search.repeats == 1 || first.was_interrupted()) return {};
  std::vector<Named> shares;
  for (const data::Feature& feature : first.design.features) shares.push_back({feature.name});
  double searches = 0;
  const auto count = [&](const Tuned& tuned) {
    ++searches;
    for (const std::string& name : kept_names(tuned.best())) {
      // The forms of a series name their features differently, so a repeat may choose some that the first lacks.
      const auto found = std::ranges::find(shares, name, &Named::name);
      ++(found == shares.end() ? shares.emplace_back(Named{name}) : *found).value;
    }
  };
  count(first);
  for (std::size_t repeat = 1; repeat < plan.spec.search.repeats && !first.was_interrupted(); ++repeat) {
    // Searches that shared their folds would all find the same chance features, so each repeat draws its own.
    const search::Context own = context.repeat(repeat).part(fmt::format("repeat {}", repeat + 1));
    FitSpec spec = plan.spec;
    spec.seed = own.seed;
    const FitPlan reseeded = resolve(std::move(spec), plan.catalog, plan.forms);
    const Tuned tuned = tune(reseeded, own);
    if (tuned.was_interrupted()) first.search.stopped_by = Stop::interrupted;
    if (!tuned.was_interrupted()) count(tuned);
  }
  for (Named& share : shares) share.value /= searches;
  std::ranges::stable_sort(shares, std::greater{}, &Named::value);
  first.notes.emplace_back(
      "The model and the evaluations are of the first repeat. The others, each with folds of its own, only count "
      "towards the stability.");
  return shares;
}

}  // namespace flockfit::tune
