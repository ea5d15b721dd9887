#include "tune/selection/subset_search.hpp"

#include <algorithm>
#include <array>

#include "search/budget.hpp"
#include "search/pareto/archive.hpp"
#include "search/pareto/front_search.hpp"

namespace flockfit::tune {

SubsetSearch::SubsetSearch(const FitPlan& plan, const ModelObjective& objective)
    : selection_(*plan.selection),
      objective_(objective),
      chain_(plan.chain),
      refines_(selection_.refine && has_anything_to_refine(objective)) {
  if (selection_.moves && selection_.moves->label != chain_.stages.back().optimizers.front().label) {
    chain_.stages.push_back({.optimizers = {*selection_.moves}});
  }
  if (refines_) chain_.stages.push_back({.optimizers = {*selection_.refine}});
}

Stop SubsetSearch::run(search::Search& search, std::uint64_t seed, const Limits& limits, Front& front) const {
  std::vector<search::Point> starts = first_subsets(front, limits.evaluations, seed);
  if (limits.evaluations > 0) starts.resize(std::min(starts.size(), limits.evaluations / 2));
  search::Budget budget(limits);
  if (!starts.empty()) search.score("starts", starts);
  budget.spend(starts.size());

  std::size_t stages_left = chain_.stages.size();
  const Stop stop = search::run_stages(search, chain_, budget.share(1, 1), [&](search::Stage stage) {
    const Indices subsets =
        --stages_left == 0 && refines_ ? subsets_to_refine(search.history(), stage.limits.evaluations) : Indices();
    if (!subsets.empty()) return refine_each(search, objective_, stage, subsets);
    if (selection_.seeks_front) return search::run_front_stage(search, std::move(stage));
    stage.scalarize = [this](std::span<const double> values) { return penalized(values); };
    return search::run_scalarized_stage(search, std::move(stage));
  });
  front = extend_front(std::move(front), objective_, search.history(), selection_);
  return stop;
}

// A local optimizer draws no population, and would begin with every feature. So a few random subsets are scored as
// starting points for any optimizer. There are none with search.bare, or with search.generations, where `evaluations`
// is 0, since both ask for the optimizer as it was published.
std::vector<search::Point> SubsetSearch::first_subsets(const Front& front, std::size_t evaluations,
                                                       std::uint64_t seed) const {
  std::vector<search::Point> points;
  for (const Subset& subset : front.subsets) points.push_back(objective_.space().encode(subset.candidate));
  const search::Box& box = objective_.box();
  const std::size_t first = objective_.space().first_feature_coordinate();
  if (!points.empty() || selection_.bare || first == box.dimensions()) return points;

  constexpr std::size_t most = 20;
  Random random(seed, "first subsets");
  points.assign(std::min(most, evaluations / 10), objective_.guess());
  for (search::Point& point : points) {
    for (std::size_t j = first; j < point.size(); ++j) point[j] = box.lower[j] + random.uniform() * box.width(j);
    objective_.propose_start(random, point);
  }
  return points;
}

double SubsetSearch::penalized(std::span<const double> values) const {
  return values[0] + selection_.feature_penalty * values[1];
}

// Positions in the history, the most promising first. With one objective, they are the few best by the penalized score.
// For a front they are all of its subsets, and then as many runners-up as the budget can tune, since one of those may
// only lack good parameters.
Indices SubsetSearch::subsets_to_refine(const search::History& history, std::size_t evaluations) const {
  constexpr std::size_t contenders = 3;
  Indices subsets = search::undominated(history);
  if (selection_.seeks_front) {
    const std::size_t each = simplex_evaluations(objective_.design().parameters.searched());
    add_rivals(objective_, history, evaluations / each, subsets);
    return subsets;
  }
  std::ranges::stable_sort(subsets, {}, [&](std::size_t index) {
    return penalized(std::array{history.score(index) / objective_.unit(0), history.values_of(index)[1]});
  });
  subsets.resize(std::min(subsets.size(), contenders));
  return subsets;
}

}  // namespace flockfit::tune
