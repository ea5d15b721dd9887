#include "io/pipeline/consistency.hpp"

#include <set>

#include "tune/spec_check.hpp"

namespace flockfit::pipeline {
namespace {

void require_plugins_or_program(const ProblemOptions& problem, const TomlDocument& document,
                                const host::Catalog& catalog) {
  const auto refuse_any = [&](std::initializer_list<const char*> keys, const char* complaint) {
    for (const char* key : keys) {
      if (document.root().at_path(key)) throw tune::KeyError(key, complaint);
    }
  };
  if (problem.timeout < 0) throw tune::KeyError("problem.timeout", "must be a positive number of seconds");
  if (!problem.variables.empty()) {
    return refuse_any({"problem.name", "problem.dimensions"},
                      "is for a problem plugin, and cannot go with [variables]");
  }
  if (problem.names.empty()) {
    throw tune::KeyError("problem", "needs a name, such as name = \"rastrigin\", or [variables.NAME] for a program");
  }
  refuse_any({"problem.objectives", "problem.constraints", "problem.timeout"},
             "is for a program with [variables]. A plugin's own options go under [problem.NAME].");
  tune::require_plugins("problem.name", problem.names, PluginKind::problem, catalog);
  if (std::set(problem.dimensions.begin(), problem.dimensions.end()).size() < problem.dimensions.size()) {
    throw tune::KeyError("problem.dimensions", "has a number twice");
  }
}

void require_valid_comparison(const Pipeline& pipeline, const host::Catalog& catalog) {
  const CompareOptions& compare = *pipeline.compare;
  tune::require_plugins("compare.optimizers", compare.optimizers, PluginKind::optimizer, catalog);
  if (compare.negligible.value_or(0) < 0) throw tune::KeyError("compare.negligible", "must not be negative");
  if (!compare.targets.empty() && compare.targets.size() != compare.tables.size()) {
    throw tune::KeyError("compare.targets", "must name a column for each of compare.tables");
  }
  if (!compare.tables.empty() && !pipeline.data.test_path.empty()) {
    throw tune::KeyError("compare.tables", "cannot share one data.test_path");
  }
  if (compare.indicator && !pipeline.problem) throw tune::KeyError("compare.indicator", "is for problems");
  if (compare.budgets.empty()) return;
  if (!pipeline.problem || compare.budgets.size() != pipeline.problem->dimensions.size()) {
    throw tune::KeyError("compare.budgets", "must have a number of evaluations for each of problem.dimensions");
  }
  try {
    for (const std::size_t budget : compare.budgets) {
      tune::require_in_range("search.evaluations", static_cast<double>(budget));
    }
  } catch (const tune::KeyError& error) {
    throw tune::KeyError("compare.budgets", error.complaint);
  }
}

void require_problem_alone(const Pipeline& pipeline, const TomlDocument& document, const host::Catalog& catalog) {
  require_plugins_or_program(*pipeline.problem, document, catalog);
  for (const char* key : {"data",
                          "series",
                          "validation",
                          "model",
                          "ensemble",
                          "search.effort",
                          "search.prior",
                          "parameters",
                          "search.kernel",
                          "search.encodings",
                          "search.objectives",
                          "search.rows",
                          "search.deciding_rows",
                          "search.distinct",
                          "search.parameter_penalty",
                          "search.feature_penalty",
                          "search.feature_costs",
                          "search.moves",
                          "search.refine",
                          "search.bare",
                          "compare.tables"}) {
    if (document.root().at_path(key)) throw tune::KeyError(key, "is for tables, and cannot go with [problem]");
  }
  if (pipeline.search.expand_bounds) {
    throw tune::KeyError("search.expand_bounds", "is for tables: a problem sets its own box");
  }
}

}  // namespace

void require_consistent(const Pipeline& pipeline, const TomlDocument& document, const host::Catalog& catalog) try {
  if (pipeline.problem) {
    require_problem_alone(pipeline, document, catalog);
  } else if (pipeline.data.path.empty() && (!pipeline.compare || pipeline.compare->tables.empty())) {
    throw InputError("{} names no table. Add [data] with path = \"table.csv\", or [problem] with a name.",
                     document.file().string());
  }
  tune::require_valid(pipeline, catalog);
  if (pipeline.compare) require_valid_comparison(pipeline, catalog);
} catch (const tune::KeyError& error) {
  document.refuse(*document.root().at_path(error.key).node(), error.key, error.complaint);
}

}  // namespace flockfit::pipeline
