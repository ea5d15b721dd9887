#include "study/problem_search.hpp"

#include <cmath>
#include <limits>

#include "base/names.hpp"
#include "search/pareto/front_search.hpp"
#include "study/selection/problem_front.hpp"
#include "study/tuning.hpp"

namespace flockfit::study {
namespace {

void list_points(report::SearchResult& result, const search::History& history, std::size_t repeat) {
  for (std::size_t index = 0; index < history.size(); ++index) {
    const auto point = history.point(index);
    result.evaluations.list.push_back({.stage = history.stages[history.origins[index].stage],
                                       .generation = history.origins[index].generation,
                                       .parameters = {point.begin(), point.end()},
                                       .score = history.score(index),
                                       .trial = repeat});
  }
  if (history.size() == 0 || !(history.score(history.best) < result.score)) return;
  result.score = history.score(history.best);
  result.parameters.clear();
  for (std::size_t j = 0; j < history.dimensions; ++j) {
    result.parameters.push_back({result.evaluations.parameters[j], history.point(history.best)[j]});
  }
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

  search::Stop stop = search::Stop::evaluations;
  for (std::size_t repeat = 0; repeat < options.repeats && stop != search::Stop::interrupted; ++repeat) {
    search::Search search(problem, context.name, context.repeat(repeat).seed, context.services);
    stop = search_once(search, chain, options.limits);
    if (problem.count() > 1) extend_front(result, search.history());
    evaluations.trials.push_back(options.repeats > 1 ? fmt::format("repeat {}", repeat + 1) : result.problem);
    list_points(result.search, search.history(), repeat);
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
