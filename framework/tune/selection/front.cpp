#include "tune/selection/front.hpp"

#include <algorithm>
#include <array>

#include "search/pareto/archive.hpp"

namespace flockfit::tune {
namespace {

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

Front extend_front(Front earlier, const ModelObjective& objective, const search::History& history,
                   const SelectionPlan& selection) {
  for (const std::size_t member : search::undominated(history)) {
    model::Candidate candidate = objective.space().decode(history.point(member));
    const std::size_t size = candidate.kept_features().size();
    const double standard_error = objective.score_of(candidate).standard_error;
    earlier.subsets.push_back({std::move(candidate), size, history.score(member), standard_error});
  }
  search::ParetoArchive<Subset> archive;
  for (const Subset& subset : earlier.subsets) {
    archive.offer(std::array{static_cast<double>(subset.size), subset.score}, subset);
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
