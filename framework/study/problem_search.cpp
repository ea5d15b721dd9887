#include "study/problem_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/names.hpp"
#include "search/pareto/front_search.hpp"
#include "study/evaluations.hpp"
#include "study/selection/problem_front.hpp"
#include "study/tuning.hpp"

namespace flockfit::study {
namespace {

/// Room for this many points. A vector that grows holds its numbers twice for a moment, while memory that is reserved
/// and never written costs nothing. Another limit may end the search long before its budget, so there is a cap.
std::size_t numbers_to_reserve(double points, std::size_t dimensions) {
  constexpr double most = 1 << 27;
  return static_cast<std::size_t>(std::min(most, points * static_cast<double>(dimensions)));
}

void take_points(report::SearchResult& result, const std::string& trial, search::History history) {
  if (history.size() > 0 && history.score(history.best) < result.score) {
    result.score = history.score(history.best);
    result.parameters.clear();
    for (std::size_t j = 0; j < history.dimensions; ++j) {
      result.parameters.push_back({result.evaluations.parameters[j], history.point(history.best)[j]});
    }
  }
  report::Evaluations more = scores_of(trial, history);
  more.parameters = result.evaluations.parameters;
  more.values = std::move(history.points);
  append_evaluations(result.evaluations, std::move(more));
}

}  // namespace

std::vector<std::string> coordinate_names(const search::ProblemObjective& problem) {
  std::vector<std::string> names(problem.box().dimensions());
  for (std::size_t j = 0; j < names.size(); ++j) names[j] = fmt::format("x{}", j + 1);
  return names;
}

search::Stop search_once(search::Search& search, const search::Chain& chain, const search::Limits& limits) {
  const bool several = search.objective().count() > 1;
  return several ? search::search_front(search, chain, limits) : search::run_chain(search, chain, limits);
}

report::ProblemResult search_problem(const Context& context, const search::ProblemObjective& problem) {
  const pipeline::SearchOptions& options = *context.pipeline.search;
  const search::Chain chain = chain_of(context);
  report::ProblemResult result{
      .problem = context.pipeline.problem->name,
      .search = {.objective = "value", .optimizer = chain.title(), .score = std::numeric_limits<double>::infinity()}};
  report::Evaluations& evaluations = result.search.evaluations;
  evaluations.parameters = coordinate_names(problem);
  const auto budget = static_cast<double>(options.limits.evaluations);
  const std::size_t dimensions = problem.box().dimensions();
  if (options.repeats > 1) {
    evaluations.values.reserve(numbers_to_reserve(budget * static_cast<double>(options.repeats), dimensions));
  }

  search::Stop stop = search::Stop::evaluations;
  for (std::size_t repeat = 0; repeat < options.repeats && stop != search::Stop::interrupted; ++repeat) {
    search::Search search(problem, context.name, context.repeat(repeat).seed, context.services);
    search.reserve(numbers_to_reserve(budget, dimensions));
    stop = search_once(search, chain, options.limits);
    if (problem.count() > 1) extend_front(result, search.history());
    take_points(result.search, options.repeats > 1 ? fmt::format("repeat {}", repeat + 1) : result.problem,
                search.take_history());
  }
  if (!std::isfinite(result.search.score)) {
    throw InputError("problem '{}' gave NaN or infinity for each of {} points", result.problem,
                     evaluations.list.size());
  }
  result.search.stopped_by = name_of(stop);
  if (const search::Box& box = problem.box(); box.dimensions() == 2) {
    result.search.landscape = {.x = {"x1", box.lower[0], box.upper[0]}, .y = {"x2", box.lower[1], box.upper[1]}};
  }
  return result;
}

}  // namespace flockfit::study
