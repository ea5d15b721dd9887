#include "tune/selection/stability.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace flockfit::tune {

std::vector<Named> selection_stability(const FitPlan& plan, const search::Context& context, Tuned& first) {
  if (!plan.selection || plan.spec.search.repeats == 1 || first.was_interrupted()) return {};
  std::vector<Named> shares;
  for (const data::Feature& feature : first.design.features) shares.push_back({feature.name});
  double searches = 0;
  const auto count = [&](const Tuned& tuned) {
    ++searches;
    for (const std::size_t feature : tuned.best().candidate.kept_features()) {
      const std::string& name = tuned.design.features[feature].name;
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
