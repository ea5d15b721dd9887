#include "experiments/problem.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <utility>

#include "search/problem_objective.hpp"
#include "tune/evaluations.hpp"

namespace flockfit::experiments {
namespace {

void take_best(ProblemResult& result, const search::History& history) {
  if (history.size() == 0 || !std::isfinite(history.score(history.best))) return;
  const std::pair so_far(search::violation_of(result.constraints), result.search.score);
  if (std::isfinite(result.search.score) && so_far <= history.merit(history.best)) return;
  result.search.score = history.score(history.best);
  result.constraints.assign(history.constraints_of(history.best).begin(), history.constraints_of(history.best).end());
  result.search.parameters.clear();
  for (std::size_t j = 0; j < history.dimensions; ++j) {
    result.search.parameters.push_back({result.search.evaluations.parameters[j], history.point(history.best)[j]});
  }
}

void add_repeat(ProblemResult& result, const std::string& label, search::History history) {
  take_best(result, history);
  for (const std::size_t index : history.objectives > 1 ? search::undominated(history) : Indices()) {
    search::Point member = history.copy_of_point(index);
    member.insert(member.end(), history.constraints_of(index).begin(), history.constraints_of(index).end());
    if (history.violation(index) == 0) result.front.offer(history.values_of(index), std::move(member));
  }
  for (std::size_t at = 0; at < history.values.size() && history.width() > 1; ++at) {
    if (at % history.width() > 0) result.other_values.push_back(history.values[at]);
  }
  tune::Evaluations more = tune::scores_of(label, history);
  more.parameters = result.search.evaluations.parameters;
  more.values = std::move(history.points);
  tune::append_evaluations(result.search.evaluations, std::move(more));
}

void measure_front(ProblemResult& result, const host::KnownSolution& known) {
  const std::vector<std::vector<double>>& front = result.front.values();
  if (front.empty()) return;
  if (!known.front.empty()) result.igd = search::igd(front, known.front);
  if (front.front().size() > most_objectives_of_a_hypervolume) return;
  result.reference = known.reference_point;
  if (result.reference.empty()) {
    result.notes.emplace_back("For a hypervolume, set problem.reference to the worst values that are of any use.");
  } else {
    result.hypervolume = search::hypervolume(front, result.reference);
  }
}

}  // namespace

std::vector<std::string> numbered_names(char letter, std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t k = 0; k < count; ++k) names[k] = fmt::format("{}{}", letter, k + 1);
  return names;
}

std::vector<std::string> value_names(const search::Objective& objective) {
  std::vector<std::string> names = numbered_names('f', objective.count());
  append(names, numbered_names('g', objective.constraints()));
  return names;
}

Problem plugin_problem(const host::Configured& plugin, std::size_t dimensions, std::uint64_t seed) {
  const auto objective = std::make_shared<const search::ProblemObjective>(plugin, dimensions, seed);
  return {.name = plugin.label,
          .objective = objective,
          .coordinates = numbered_names('x', objective->box().dimensions()),
          .solution = objective->solution(),
          .warnings = objective->warnings(),
          .redraw = [plugin, dimensions](std::uint64_t other) { return plugin_problem(plugin, dimensions, other); }};
}

double error_of(double score, double optimum) {
  return score < optimum && optimum - score <= 1e-10 * std::abs(optimum) ? 0 : score - optimum;
}

std::optional<ProblemResult> search_problem(const ProblemPlan& plan, std::size_t repeats,
                                            const search::Context& context) {
  const Problem& problem = plan.problem;
  const search::Box& box = problem.objective->box();
  const std::size_t evaluations = repeats * plan.search.spec.limits.evaluations;
  context.expect(evaluations);
  ProblemResult result{.problem = problem.name,
                       .search = {.objective = "value",
                                  .optimizer = plan.search.chain.title(),
                                  .score = std::numeric_limits<double>::infinity(),
                                  .evaluations = {.parameters = problem.coordinates}},
                       .optimum = problem.solution.optimum,
                       .other_names = value_names(*problem.objective),
                       .warnings = problem.warnings};
  result.other_names.erase(result.other_names.begin());
  if (repeats > 1) result.search.evaluations.values.reserve(search::numbers_to_reserve(evaluations, box.dimensions()));
  for (std::size_t repeat = 0; repeat < repeats && result.search.stopped_by != Stop::interrupted; ++repeat) {
    auto [history, stop] = search::minimize(*problem.objective, plan.search, context.repeat(repeat));
    result.search.stopped_by = stop;
    if (repeat + 1 == repeats && stop != Stop::interrupted && std::isinf(result.search.score))
      search::require_finite_score(history, "problem '" + problem.name + "'");
    add_repeat(result, repeats > 1 ? fmt::format("repeat {}", repeat + 1) : problem.name, std::move(history));
  }
  if (std::isinf(result.search.score)) return std::nullopt;
  if (!result.feasible()) {
    result.warnings.emplace_back("No point was feasible. The result is the one that breaks the constraints least.");
  }
  measure_front(result, problem.solution);
  if (box.dimensions() == 2 && box.width(0) > 0 && box.width(1) > 0) {
    result.search.landscape = {.x = {problem.coordinates[0], box.lower[0], box.upper[0]},
                               .y = {problem.coordinates[1], box.lower[1], box.upper[1]}};
  }
  return result;
}

}  // namespace flockfit::experiments
