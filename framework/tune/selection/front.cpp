#include "tune/selection/front.hpp"

#include <algorithm>
#include <cmath>
#include <flockfit/pareto.hpp>

#include "search/pareto/archive.hpp"
#include "tune/selection/costs.hpp"

namespace flockfit::tune {
namespace {

void choose_within_one_standard_error(Front& front) {
  const Subset& best = *std::ranges::min_element(front.subsets, {}, &Subset::score);
  const auto is_close = [&](const Subset& subset) { return subset.score <= best.score + best.standard_error; };
  front.merit = best.score;
  front.chosen = std::ranges::find_if(front.subsets, is_close) - front.subsets.begin();
}

void choose_with_penalty(Front& front, double penalty) {
  const auto penalized = [&](const Subset& subset) { return subset.score + penalty * subset.burdens.front(); };
  const auto best = std::ranges::min_element(front.subsets, {}, penalized);
  front.merit = penalized(*best);
  front.chosen = best - front.subsets.begin();
}

}  // namespace

const Subset& Front::best_within(std::span<const double> burdens) const {
  return *std::ranges::min_element(subsets, {}, [&](const Subset& subset) {
    return sdk::covers(subset.burdens, burdens) ? subset.score : std::numeric_limits<double>::infinity();
  });
}

Front extend_front(Front earlier, const ModelObjective& objective, const search::History& history,
                   const SelectionPlan& selection) {
  for (const std::size_t member : search::undominated(history)) {
    model::Candidate candidate = objective.space().decode(history.point(member));
    std::vector<double> burdens = burdens_of(candidate, selection, objective.costs());
    const double score = objective.without_tie_break(history.score(member));
    const double standard_error = objective.score_of(candidate).standard_error;
    earlier.subsets.push_back({std::move(candidate), std::move(burdens), score, standard_error});
  }
  search::ParetoArchive<Subset> archive;
  for (const Subset& subset : earlier.subsets) {
    std::vector<double> values = subset.burdens;
    values.push_back(subset.score);
    if (std::isfinite(subset.score)) archive.offer(values, subset);
  }
  Front front{archive.items()};
  if (front.subsets.empty()) return front;
  if (selection.seeks_front) {
    choose_within_one_standard_error(front);
  } else {
    choose_with_penalty(front, selection.feature_penalty * objective.unit(0));
  }
  return front;
}

}  // namespace flockfit::tune
