#include "study/evaluations.hpp"

#include <algorithm>
#include <cmath>

#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "model/parameter_space.hpp"

namespace flockfit::study {
namespace {

std::size_t position_or_added(std::vector<std::string>& names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  names.push_back(name);
  return names.size() - 1;
}

report::Landscape::Axis axis_of(const host::Parameter& parameter, std::size_t ticks) {
  report::Landscape::Axis axis{parameter.name, parameter.low, parameter.high, model::spans_ratios(parameter)};
  for (std::size_t i = 0; i < ticks; ++i) {
    axis.ticks.push_back(model::rounded_at_share(parameter, static_cast<double>(i) / static_cast<double>(ticks - 1)));
  }
  return axis;
}

}  // namespace

std::vector<report::Named> named_parameters(const model::Design& design, const model::Candidate& candidate) {
  std::vector<report::Named> named(design.parameters.size());
  for (std::size_t k = 0; k < named.size(); ++k) {
    named[k] = {design.parameters[k].name, candidate.parameters[k], design.parameters.block_of(k).name};
  }
  return named;
}

void list_evaluations(report::Evaluations& evaluations, const std::string& trial, const ModelObjective& objective,
                      const search::History& history) {
  report::Evaluations more{.trials = {trial}};
  for (const host::Parameter& parameter : objective.design().parameters.flat())
    more.parameters.push_back(parameter.name);
  for (std::size_t index = 0; index < history.size(); ++index) {
    const model::Candidate candidate = objective.space().decode(history.point(index));
    more.list.push_back({.stage = history.stages[history.origins[index].stage],
                         .generation = history.origins[index].generation,
                         .rows = objective.samples().size(),
                         .parameters = candidate.parameters,
                         .score = history.score(index),
                         .feature_count = objective.space().selects_features() ? candidate.kept_features().size() : 0});
  }
  append_evaluations(evaluations, std::move(more));
}

void append_evaluations(report::Evaluations& evaluations, report::Evaluations more) {
  if (more.trials.empty()) return;
  const std::size_t position = position_or_added(evaluations.trials, more.trials.front());
  Indices columns;
  for (const std::string& name : more.parameters) columns.push_back(position_or_added(evaluations.parameters, name));
  const std::size_t width = evaluations.parameters.size();
  for (report::Evaluation& earlier : evaluations.list) earlier.parameters.resize(width, std::nan(""));

  for (report::Evaluation& evaluation : more.list) {
    const std::vector<double> own = std::exchange(evaluation.parameters, std::vector<double>(width, std::nan("")));
    for (std::size_t k = 0; k < columns.size(); ++k) evaluation.parameters[columns[k]] = own[k];
    evaluation.trial = position;
    evaluations.list.push_back(std::move(evaluation));
  }
}

std::optional<report::Landscape> landscape_of(const ModelObjective& objective, std::size_t trial, std::size_t grid) {
  const model::Design& design = objective.design();
  Indices searched;
  for (std::size_t k = 0; k < design.parameters.size(); ++k) {
    if (!design.parameters[k].is_fixed()) searched.push_back(k);
  }
  if (searched.size() != 2 || objective.space().selects_features()) return std::nullopt;

  report::Landscape landscape{trial, axis_of(design.parameters[searched[0]], grid),
                              axis_of(design.parameters[searched[1]], grid), std::vector<double>(grid * grid)};
  parallel_for(grid * grid, [&](std::size_t cell) {
    model::Candidate candidate = design.start();
    candidate.parameters[searched[0]] = landscape.x.ticks[cell % grid];
    candidate.parameters[searched[1]] = landscape.y.ticks[cell / grid];
    if (!interrupted()) landscape.scores[cell] = objective.score_of(candidate).value;
  });
  return grid > 0 && interrupted() ? landscape_of(objective, trial, 0) : landscape;
}

}  // namespace flockfit::study
