#include "study/selection/front.hpp"

#include <algorithm>

#include "search/pareto/front.hpp"

namespace flockfit::study {
namespace {

std::vector<Subset> undominated_subsets(std::vector<Subset> subsets) {
  std::ranges::stable_sort(subsets, {}, [](const Subset& subset) { return std::pair(subset.size, subset.score); });
  std::vector<Subset> kept;
  for (Subset& subset : subsets) {
    if (kept.empty() || subset.score < kept.back().score) kept.push_back(std::move(subset));
  }
  return kept;
}

void choose_within_one_standard_error(Front& front) {
  const Subset& best = front.subsets.back();
  front.merit = best.score;
  front.chosen = front.subsets.size() - 1;
  while (front.chosen > 0 && front.subsets[front.chosen - 1].score <= best.score + best.standard_error) --front.chosen;
}

void choose_with_penalty(Front& front, double penalty) {
  const auto penalized = [&](const Subset& subset) {
    return subset.score + penalty * static_cast<double>(subset.size);
  };
  const auto best = std::ranges::min_element(front.subsets, {}, penalized);
  front.merit = penalized(*best);
  front.chosen = best - front.subsets.begin();
}

}  // namespace

bool seeks_front(const pipeline::SearchOptions& options) {
  return options.objectives.size() > 1;
}

Front extend_front(Front earlier, const ModelObjective& objective, const search::History& history,
                   const pipeline::SearchOptions& options) {
  for (const std::size_t member : search::undominated(history)) {
    model::Candidate candidate = objective.space().decode(history.point(member));
    const std::size_t size = candidate.kept_features().size();
    const double standard_error = objective.score_of(candidate).standard_error;
    earlier.subsets.push_back({std::move(candidate), size, history.score(member), standard_error});
  }
  Front front{undominated_subsets(std::move(earlier.subsets))};
  if (front.subsets.empty()) return front;
  if (seeks_front(options)) {
    choose_within_one_standard_error(front);
  } else {
    choose_with_penalty(front, options.selection.feature_penalty.value_or(0) * objective.unit(0));
  }
  return front;
}

}  // namespace flockfit::study
