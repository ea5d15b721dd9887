#include "cli/study/problems.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "cli/program/program_objective.hpp"
#include "io/pipeline/sweeps.hpp"

namespace flockfit::cli {
namespace {

using experiments::Problem;
using experiments::ProblemPlan;

Problem program_problem(const Job& job) {
  const pipeline::ProblemOptions& options = *job.pipeline.problem;
  Problem problem{job.destination.source.stem(), std::make_shared<const ProgramObjective>(job.program, options)};
  for (const pipeline::Variable& variable : options.variables) problem.coordinates.push_back(variable.name);
  return problem;
}

/// Empty unless a variable has a start. Then the others start in the middle.
search::Point start_of(const std::vector<pipeline::Variable>& variables, const search::Box& box) {
  if (std::ranges::none_of(variables, [](const auto& variable) { return variable.start.has_value(); })) return {};
  search::Point start(variables.size());
  for (std::size_t j = 0; j < start.size(); ++j) {
    start[j] = variables[j].start.value_or(std::midpoint(box.lower[j], box.upper[j]));
  }
  return start;
}

ProblemPlan plan_search(const Job& job, Problem problem, const Limits& limits, std::size_t asked_dimensions) {
  const pipeline::Pipeline& pipeline = job.pipeline;
  if (const std::vector<double>& reference = pipeline.problem->reference; !reference.empty()) {
    if (reference.size() != problem.objective->count() || reference.size() == 1) {
      throw InputError("problem.reference needs a value for each of several objectives, and '{}' has {}", problem.name,
                       counted(problem.objective->count(), "objective"));
    }
    problem.solution.reference_point = reference;
  }
  search::MinimizePlan search({pipeline.seed, pipeline.search.optimizer, limits, pipeline.islands, pipeline.labels,
                               start_of(pipeline.problem->variables, problem.objective->box())},
                              job.catalog, *problem.objective);
  return {std::move(problem), std::move(search), asked_dimensions};
}

void write_back(pipeline::Pipeline& pipeline, const ProblemPlan& plan, bool is_the_only_one) {
  pipeline.search.optimizer = plan.search.spec.optimizer;
  pipeline.labels = plan.search.spec.labels;
  if (!is_the_only_one) return;
  if (pipeline.problem->variables.empty()) pipeline.problem->dimensions = {plan.problem.coordinates.size()};
  pipeline.search.limits = plan.search.spec.limits;
}

/// Loads the pipeline's problems, and adds a label for each to the pipeline.
std::vector<host::Configured> use_problems(Job& job) {
  host::Catalog catalog = job.catalog.with(job.pipeline.labels);
  std::vector<host::Configured> problems;
  for (const std::string& name : job.pipeline.problem->names)
    problems.push_back(catalog.use(PluginKind::problem, name));
  job.pipeline.labels = catalog.labels();
  return problems;
}

/// A problem with one value for each option.
struct Variant {
  std::string name;
  host::Configured configured;
  /// The numbers of dimensions that it allows. Empty: any.
  std::vector<std::size_t> allowed;

  [[nodiscard]] bool allows(std::size_t dimensions) const {
    return dimensions == 0 || allowed.empty() || std::ranges::count(allowed, dimensions) > 0;
  }
};

std::vector<Variant> problem_variants(Job& job) {
  std::vector<Variant> variants;
  for (const host::Configured& problem : use_problems(job)) {
    const std::optional<host::Suite> suite = host::suite_of(*problem.plugin);
    for (const Label& label : pipeline::variants_of(problem, job.pipeline.sweeps)) {
      Variant& variant = variants.emplace_back(Variant{label.name, {problem.label, problem.plugin, label.options}});
      if (!suite) continue;
      const auto member =
          std::ranges::find(suite->members, label.options.at(suite->option), &host::Suite::Member::value);
      if (member != suite->members.end()) variant.allowed = member->dimensions;
    }
  }
  return variants;
}

}  // namespace

void require_matching_program(const Job& job) {
  const bool has_variables = job.pipeline.problem && !job.pipeline.problem->variables.empty();
  if (has_variables && job.program.empty()) {
    throw InputError(
        "{} has [variables], so it needs the program that scores them. End the command with -- PROGRAM "
        "ARGUMENTS, as in `-- ./simulate`.",
        job.destination.source.string());
  }
  if (!has_variables && !job.program.empty()) {
    throw InputError("{} has no [variables.NAME] to give to the program `{}`.", job.destination.source.string(),
                     join(job.program, " "));
  }
}

Problem only_problem(Job& job) {
  pipeline::narrow_to_one_search(job.pipeline);
  const pipeline::ProblemOptions& options = *job.pipeline.problem;
  if (!options.variables.empty()) return program_problem(job);
  const host::Configured plugin = use_problems(job).front();
  Problem problem =
      experiments::plugin_problem(plugin, options.dimensions.empty() ? 0 : options.dimensions[0], job.pipeline.seed);
  problem.name = pipeline::variants_of(plugin, {}).front().name;
  return problem;
}

ProblemPlan plan_problem(Job& job) {
  ProblemPlan plan = plan_search(job, only_problem(job), job.pipeline.search.limits, 0);
  write_back(job.pipeline, plan, true);
  return plan;
}

std::vector<ProblemPlan> plan_problems(Job& job, Notes& notes) {
  const std::vector<Variant> variants = problem_variants(job);
  const pipeline::Pipeline& pipeline = job.pipeline;
  const std::vector<std::size_t> budgets = pipeline.compare.value_or(pipeline::CompareOptions{}).budgets;
  std::vector<std::size_t> asked = pipeline.problem->dimensions;
  if (asked.empty()) asked = {0};

  std::vector<ProblemPlan> plans;
  if (variants.empty()) plans.push_back(plan_search(job, program_problem(job), pipeline.search.limits, 0));
  for (std::size_t k = 0; k < asked.size(); ++k) {
    Limits limits = pipeline.search.limits;
    if (!budgets.empty()) limits.evaluations = budgets[k];
    // If no problem allows these dimensions, none is skipped, so that the first one's error lists those it allows.
    const bool is_of_use = std::ranges::any_of(variants, [&](const Variant& one) { return one.allows(asked[k]); });
    Notes left_out;
    for (const Variant& variant : variants) {
      const bool has_its_own = is_of_use && variant.allowed.size() == 1;
      if (has_its_own && k > 0) continue;
      if (is_of_use && !has_its_own && !variant.allows(asked[k])) {
        left_out.push_back(variant.name);
        continue;
      }
      Problem problem = experiments::plugin_problem(variant.configured, has_its_own ? 0 : asked[k], pipeline.seed);
      problem.name = variant.name;
      plans.push_back(plan_search(job, std::move(problem), limits, asked[k]));
    }
    if (left_out.empty()) continue;
    notes.push_back(
        fmt::format("Left out in {} dimensions, which they do not allow: {}.", asked[k], first_few(left_out, 6)));
  }
  write_back(job.pipeline, plans.front(), plans.size() == 1 && asked.size() == 1 && budgets.empty());
  return plans;
}

}  // namespace flockfit::cli
