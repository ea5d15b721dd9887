#include "experiments/problem.hpp"

#include <fmt/format.h>

#include <limits>

#include "tune/evaluations.hpp"

namespace flockfit::experiments {
namespace {

void add_repeat(tune::SearchResult& result, const std::string& label, search::History history) {
  if (history.size() > 0 && history.score(history.best) < result.score) {
    result.score = history.score(history.best);
    result.parameters.clear();
    for (std::size_t j = 0; j < history.dimensions; ++j) {
      result.parameters.push_back({result.evaluations.parameters[j], history.point(history.best)[j]});
    }
  }
  tune::Evaluations more = tune::scores_of(label, history);
  more.parameters = result.evaluations.parameters;
  more.values = std::move(history.points);
  tune::append_evaluations(result.evaluations, std::move(more));
}

/// The reference point lies a tenth of the front's extent beyond its worst values, so that its ends count too.
void measure_front(ProblemResult& result) {
  // The hypervolume of n points in k objectives takes time of the order n^(k - 1).
  constexpr std::size_t most_objectives = 3;
  const std::vector<std::vector<double>>& front = result.front.values();
  if (front.empty() || front.front().size() > most_objectives) return;
  for (std::size_t k = 0; k < front.front().size(); ++k) {
    const auto ends = std::ranges::minmax_element(front, {}, [k](const auto& values) { return values[k]; });
    result.reference.push_back((*ends.max)[k] + ((*ends.max)[k] - (*ends.min)[k]) / 10);
  }
  result.hypervolume = search::hypervolume(front, result.reference);
}

}  // namespace

std::vector<std::string> ProblemPlan::coordinate_names() const {
  std::vector<std::string> names(objective->box().dimensions());
  for (std::size_t j = 0; j < names.size(); ++j) names[j] = fmt::format("x{}", j + 1);
  return names;
}

ProblemResult search_problem(const ProblemPlan& plan, std::size_t repeats, const search::Context& context) {
  const search::Box& box = plan.objective->box();
  const std::size_t evaluations = repeats * plan.search.spec.limits.evaluations;
  context.expect(evaluations);
  ProblemResult result{.problem = plan.name,
                       .search = {.objective = "value",
                                  .optimizer = plan.search.chain.title(),
                                  .score = std::numeric_limits<double>::infinity(),
                                  .evaluations = {.parameters = plan.coordinate_names()}}};
  result.warnings = plan.objective->warnings();
  if (repeats > 1) result.search.evaluations.values.reserve(search::numbers_to_reserve(evaluations, box.dimensions()));
  for (std::size_t repeat = 0; repeat < repeats && result.search.stopped_by != Stop::interrupted; ++repeat) {
    auto [history, stop] = search::minimize(*plan.objective, plan.search, context.repeat(repeat));
    result.search.stopped_by = stop;
    const bool is_last = repeat + 1 == repeats || stop == Stop::interrupted;
    if (is_last && std::isinf(result.search.score))
      search::require_finite_score(history, "problem '" + plan.name + "'");
    for (const std::size_t index : history.objectives > 1 ? search::undominated(history) : Indices()) {
      result.front.offer(history.values_of(index), history.copy_of_point(index));
    }
    add_repeat(result.search, repeats > 1 ? fmt::format("repeat {}", repeat + 1) : plan.name, std::move(history));
  }
  measure_front(result);
  if (box.dimensions() == 2) {
    result.search.landscape = {.x = {"x1", box.lower[0], box.upper[0]}, .y = {"x2", box.lower[1], box.upper[1]}};
  }
  return result;
}

}  // namespace flockfit::experiments
