#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/stopwatch.hpp"
#include "experiments/compare/compare.hpp"

namespace flockfit::experiments {
namespace {

/// A score for a front that depends on no other search.
struct Indicator {
  std::string name = "value";
  /// Empty with one objective, and if too little is known of the problem.
  std::function<double(const Front&)> score;
};

Indicator indicator_for(const Problem& problem, std::optional<bool> by_igd) {
  const host::KnownSolution& known = problem.solution;
  const std::size_t objectives = problem.objective->count();
  if (objectives == 1) return {};
  if (by_igd.value_or(objectives > most_objectives_of_a_hypervolume && !known.front.empty())) {
    if (known.front.empty()) throw InputError("IGD needs the true front, which '{}' does not declare", problem.name);
    return {"IGD", [truth = known.front](const Front& front) { return search::igd(front, truth); }};
  }
  const std::vector<double>& corner = known.reference_point;
  if (corner.empty()) return {"1 - hypervolume"};
  if (known.front.empty()) {
    return {"negative hypervolume", [corner](const Front& front) { return 0 - search::hypervolume(front, corner); }};
  }
  std::vector<double> ideal = known.front.front();
  for (const std::vector<double>& point : known.front) {
    std::ranges::transform(ideal, point, ideal.begin(), [](double a, double b) { return std::min(a, b); });
  }
  const double whole = search::hypervolume({ideal}, corner);
  if (whole == 0) throw InputError("problem.reference must lie above the front of '{}'", problem.name);
  return {"1 - hypervolume", [=](const Front& front) { return 1 - search::hypervolume(front, corner) / whole; }};
}

void add_measures(Repeat& repeat, const Front& front, const host::KnownSolution& known) {
  if (!known.reference_point.empty() && known.reference_point.size() <= most_objectives_of_a_hypervolume) {
    repeat.measures.emplace_back("hypervolume", search::hypervolume(front, known.reference_point));
  }
  if (!known.front.empty()) repeat.measures.emplace_back("igd", search::igd(front, known.front));
}

Attempt attempt_problem(const Problem& problem, const search::MinimizePlan& plan, const Indicator& indicator,
                        const search::Context& context) {
  const search::Objective& objective = *problem.objective;
  ImprovementLog improvements(plan.spec.limits.evaluations, indicator.score);
  DiversityLog diversity(objective.box(), plan.spec.limits.evaluations);
  const auto record = [&](const search::History& history, std::span<const double> points,
                          std::span<const double> values) {
    diversity.add(points);
    std::size_t evaluation = history.evaluations - values.size() / history.width();
    for (std::size_t at = 0; at < values.size(); at += history.width()) {
      ++evaluation;
      if (search::violation_of(values.subspan(at + history.objectives, history.constraints)) > 0) continue;
      improvements.add(evaluation, values.subspan(at, history.objectives));
    }
    return true;
  };
  const Stopwatch watch;
  // The journal gets the whole attempt, so it needs single scores only if they are slow.
  const search::History history =
      search::minimize(objective, plan, context, {.keeps_all = false, .seconds_worth_recording = 1e-3, .watch = record})
          .history;
  const double seconds = watch.seconds();
  search::require_finite_score(history, fmt::format("under {}, problem '{}'", plan.chain.title(), problem.name));

  Attempt attempt{{.evaluations = history.evaluations, .score = history.score(history.best), .seconds = seconds},
                  improvements.finish(history.evaluations),
                  diversity.values()};
  Repeat& repeat = attempt.repeat;
  repeat.constraints.assign(history.constraints_of(history.best).begin(), history.constraints_of(history.best).end());
  if (history.objectives == 1) repeat.parameters = history.copy_of_point(history.best);
  if (indicator.score) repeat.score = indicator.score(improvements.front());
  add_measures(repeat, improvements.front(), problem.solution);
  return attempt;
}

}  // namespace

Contest problem_contest(const ProblemPlan& plan, const host::Catalog& catalog, const Protocol& protocol) {
  const Problem& problem = plan.problem;
  if (protocol.redraw && !problem.redraw) throw InputError("compare.redraw is for tables and problem plugins");
  const Indicator indicator = indicator_for(problem, protocol.by_igd);
  Contest contest{.comparison = {.subject = problem.name,
                                 .protocol = protocol,
                                 .dimensions = problem.coordinates.size(),
                                 .asked_dimensions = plan.asked_dimensions,
                                 .constraints = problem.objective->constraints(),
                                 .optimum = problem.solution.optimum,
                                 .objective = indicator.name,
                                 .checkpoints = checkpoints_up_to(plan.search.spec.limits.evaluations),
                                 .warnings = problem.warnings},
                  .evaluations = plan.search.spec.limits.evaluations,
                  .at_once = thread_count()};
  // A front has no single best point to list.
  if (problem.objective->count() == 1) contest.comparison.parameters = problem.coordinates;
  const host::Catalog with_variants = catalog.with(protocol.labels);
  std::vector<search::MinimizePlan> plans;
  for (const std::string& optimizer : protocol.optimizers) {
    MinimizeSpec spec = plan.search.spec;
    spec.optimizer = optimizer;
    contest.comparison.contenders.push_back(
        {optimizer, plans.emplace_back(spec, with_variants, *problem.objective).chain.title()});
  }
  contest.attempt = [problem, indicator, plans = std::move(plans), redraw = protocol.redraw](
                        std::size_t k, const search::Context& context) {
    if (!redraw) return attempt_problem(problem, plans[k], indicator, context);
    Problem drawn = problem.redraw(context.seed);
    if (drawn.solution.optimum != problem.solution.optimum || drawn.solution.front != problem.solution.front) {
      throw InputError(
          "the solution of '{}' changes with the seed, so compare.redraw would mix scores that do not "
          "compare",
          problem.name);
    }
    drawn.solution = problem.solution;
    return attempt_problem(drawn, plans[k], indicator, context);
  };
  return contest;
}

}  // namespace flockfit::experiments
