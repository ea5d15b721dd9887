#include "study/selection/subset_search.hpp"

#include <algorithm>
#include <array>

#include "search/pareto/front.hpp"
#include "search/pareto/front_search.hpp"
#include "study/selection/refinement.hpp"

namespace flockfit::study {

void settle_selection(pipeline::SearchOptions& options, const host::Catalog& catalog) {
  pipeline::SelectionOptions& selection = options.selection;
  const std::string usual_moves = "add-drop-swap";
  if (selection.moves.empty()) selection.moves = usual_moves;
  // These moves measure best when they have the whole budget. See docs/performance.md.
  if (options.optimizer.empty()) options.optimizer = selection.moves == usual_moves ? usual_moves : "nsga2";
  if (selection.refine.empty()) selection.refine = "nelder-mead";
  if (!seeks_front(options) && !selection.feature_penalty) selection.feature_penalty = 0.001;
  // This puts their options in the saved pipeline.
  for (const std::string& label : {selection.moves, selection.refine}) {
    if (label != pipeline::no_stage) static_cast<void>(catalog.resolve(host::Kind::optimizer, label));
  }
}

SubsetSearch::SubsetSearch(const Context& context, const ModelObjective& objective, search::Chain chain)
    : options_(*context.pipeline.search),
      objective_(objective),
      seed_(context.seed),
      chain_(std::move(chain)),
      refines_(options_.selection.refine != pipeline::no_stage && has_anything_to_refine(objective)) {
  const auto append = [&](const std::string& label) {
    chain_.stages.push_back({.optimizers = {context.catalog.resolve(host::Kind::optimizer, label)}});
  };
  const std::string& moves = options_.selection.moves;
  if (moves != pipeline::no_stage && moves != chain_.stages.back().optimizers.front().label) append(moves);
  if (refines_) append(options_.selection.refine);
}

search::Stop SubsetSearch::run(search::Search& search, search::Limits limits, Front& front) const {
  std::vector<search::Point> starts = first_subsets(front, limits.evaluations);
  if (limits.evaluations > 0) {
    starts.resize(std::min(starts.size(), limits.evaluations / 2));
    limits.evaluations -= starts.size();
  }
  if (!starts.empty()) search.score("starts", starts);

  std::size_t stages_left = chain_.stages.size();
  const search::Stop stop = search::share_budget(search, chain_, limits, [&](search::Stage stage) {
    const Indices subsets = --stages_left == 0 && refines_ ? worth_refining(search.history()) : Indices();
    if (!subsets.empty()) return refine_each(search, objective_, stage, subsets);
    if (seeks_front(options_)) return search::advance_front(search, std::move(stage));
    stage.scalarize = [this](std::span<const double> values) { return penalized(values); };
    return search::advance_scalarized(search, std::move(stage));
  });
  front = extend_front(std::move(front), objective_, search.history(), options_);
  return stop;
}

// A local optimizer draws no population, and would begin with every feature. So a few drawn subsets are scored for
// any optimizer to begin with, unless a search in generations is to run as its paper has it.
std::vector<search::Point> SubsetSearch::first_subsets(const Front& front, std::size_t evaluations) const {
  std::vector<search::Point> points;
  for (const Subset& subset : front.subsets) points.push_back(objective_.space().encode(subset.candidate));
  const search::Box& box = objective_.box();
  const std::size_t first = objective_.space().first_feature_coordinate();
  if (!points.empty() || first == box.dimensions()) return points;

  constexpr std::size_t most = 20;
  Random random(seed_, "first subsets");
  points.assign(std::min(most, evaluations / 10), objective_.guess());
  for (search::Point& point : points) {
    for (std::size_t j = first; j < point.size(); ++j) point[j] = box.lower[j] + random.uniform() * box.width(j);
    objective_.propose_start(random, point);
  }
  return points;
}

double SubsetSearch::penalized(std::span<const double> values) const {
  return values[0] + options_.selection.feature_penalty.value_or(0) * values[1];
}

// The best first. With one objective, only the few sizes that could yet win.
Indices SubsetSearch::worth_refining(const search::History& history) const {
  constexpr std::size_t contenders = 3;
  Indices subsets = search::undominated(history);
  if (seeks_front(options_)) return subsets;
  std::ranges::stable_sort(subsets, {}, [&](std::size_t index) {
    return penalized(std::array{history.score(index) / objective_.unit(0), history.values_of(index)[1]});
  });
  subsets.resize(std::min(subsets.size(), contenders));
  return subsets;
}

}  // namespace flockfit::study
