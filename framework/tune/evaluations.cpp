#include "tune/evaluations.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "base/parallel.hpp"
#include "model/parameter_space.hpp"
#include "tune/selection/costs.hpp"

namespace flockfit::tune {
namespace {

/// The position of each of `more` among `names`, to which it is added if it is new.
Indices positions_or_added(std::vector<std::string>& names, const std::vector<std::string>& more) {
  std::unordered_map<std::string, std::size_t> known;
  for (const std::string& name : names) known.emplace(name, known.size());
  Indices positions(more.size());
  for (std::size_t k = 0; k < more.size(); ++k) {
    positions[k] = known.emplace(more[k], known.size()).first->second;
    if (positions[k] == names.size()) names.push_back(more[k]);
  }
  return positions;
}

/// Moves each row's values to these columns of a wider row, whose others are NaN.
void spread_values(Evaluations& evaluations, const Indices& columns, std::size_t width) {
  if (columns == data::positions(0, width)) return;
  std::vector<double> wider(evaluations.list.size() * width, std::nan(""));
  for (std::size_t row = 0; row < evaluations.list.size(); ++row) {
    for (std::size_t k = 0; k < columns.size(); ++k) {
      wider[row * width + columns[k]] = evaluations.values[row * columns.size() + k];
    }
  }
  evaluations.values = std::move(wider);
}

/// The first items are taken over, not copied.
template <class Item>
void take_items(std::vector<Item>& items, std::vector<Item> more) {
  if (items.empty() && items.capacity() <= more.size()) return items.swap(more);
  items.insert(items.end(), more.begin(), more.end());
}

Landscape::Axis axis_of(const host::Parameter& parameter, std::size_t ticks) {
  Landscape::Axis axis{parameter.name, parameter.low, parameter.high, model::spans_ratios(parameter)};
  for (std::size_t i = 0; i < ticks; ++i) {
    axis.ticks.push_back(model::rounded_at_share(parameter, static_cast<double>(i) / static_cast<double>(ticks - 1)));
  }
  return axis;
}

}  // namespace

std::vector<Named> named_parameters(const model::Design& design, const model::Candidate& candidate) {
  std::vector<Named> named(design.parameters.size());
  for (std::size_t k = 0; k < named.size(); ++k) {
    named[k] = {design.parameters[k].name, candidate.parameters[k], design.parameters.block_of(k).name};
  }
  return named;
}

Evaluations scores_of(const std::string& trial, const search::History& history) {
  Evaluations evaluations{.trials = {trial}, .stages = history.stages};
  evaluations.list.reserve(history.size());
  for (std::size_t index = 0; index < history.size(); ++index) {
    const search::History::Origin origin = history.origins[index];
    evaluations.list.push_back({.stage = origin.stage, .generation = origin.generation, .score = history.score(index)});
  }
  return evaluations;
}

void list_evaluations(Evaluations& evaluations, const std::string& trial, const ModelObjective& objective,
                      const search::History& history) {
  Evaluations more = scores_of(trial, history);
  for (const host::Parameter& parameter : objective.design().parameters.flat()) {
    more.parameters.push_back(parameter.name);
  }
  for (std::size_t index = 0; index < history.size(); ++index) {
    const model::Candidate candidate = objective.space().decode(history.point(index));
    more.values.insert(more.values.end(), candidate.parameters.begin(), candidate.parameters.end());
    more.list[index].rows = objective.samples().size();
    more.list[index].score = objective.without_tie_break(history.score(index));
    if (objective.space().selects_features()) more.list[index].feature_count = candidate.kept_features().size();
    more.list[index].feature_cost = cost_of(candidate, objective.costs());
  }
  append_evaluations(evaluations, std::move(more));
}

void append_evaluations(Evaluations& evaluations, Evaluations more) {
  if (more.trials.empty()) return;
  const std::size_t trial = positions_or_added(evaluations.trials, more.trials).front();
  const Indices stages = positions_or_added(evaluations.stages, more.stages);
  for (Evaluation& evaluation : more.list) {
    evaluation.trial = trial;
    evaluation.stage = stages[evaluation.stage];
  }
  const Indices earlier_columns = data::positions(0, evaluations.parameters.size());
  const Indices columns = positions_or_added(evaluations.parameters, more.parameters);
  spread_values(evaluations, earlier_columns, evaluations.parameters.size());
  spread_values(more, columns, evaluations.parameters.size());
  take_items(evaluations.values, std::move(more.values));
  take_items(evaluations.list, std::move(more.list));
}

std::optional<Landscape> landscape_of(const ModelObjective& objective, std::size_t trial, std::size_t grid) {
  const model::Design& design = objective.design();
  Indices searched;
  for (std::size_t k = 0; k < design.parameters.size(); ++k) {
    if (!design.parameters[k].is_fixed()) searched.push_back(k);
  }
  if (searched.size() != 2 || objective.space().selects_features()) return std::nullopt;

  Landscape landscape{trial, axis_of(design.parameters[searched[0]], grid),
                      axis_of(design.parameters[searched[1]], grid), std::vector<double>(grid * grid)};
  parallel_for(grid * grid, [&](std::size_t cell) {
    model::Candidate candidate = design.start();
    candidate.parameters[searched[0]] = landscape.x.ticks[cell % grid];
    candidate.parameters[searched[1]] = landscape.y.ticks[cell / grid];
    if (!stop_requested()) landscape.scores[cell] = objective.score_of(candidate).value;
  });
  return grid > 0 && stop_requested() ? landscape_of(objective, trial, 0) : landscape;
}

}  // namespace flockfit::tune
