#include "io/pipeline/consistency.hpp"

#include "tune/spec_check.hpp"

namespace flockfit::pipeline {
namespace {

void require_problem_alone(const Pipeline& pipeline, const Document& document, const host::Catalog& catalog) {
  if (pipeline.problem->name.empty()) throw tune::KeyError("problem", "needs a name, such as name = \"rastrigin\"");
  tune::require_plugins("problem.name", {pipeline.problem->name}, PluginKind::problem, catalog);
  for (const char* key :
       {"data", "series", "validation", "model", "parameters", "search.kernel", "search.encodings", "search.objectives",
        "search.rows", "search.deciding_rows", "search.distinct", "search.parameter_penalty"}) {
    if (document.root().at_path(key)) throw tune::KeyError(key, "is for tables, and cannot go with [problem]");
  }
  if (pipeline.search.expand_bounds) {
    throw tune::KeyError("search.expand_bounds", "is for tables: a problem sets its own box");
  }
}

}  // namespace

void require_consistent(const Pipeline& pipeline, const Document& document, const host::Catalog& catalog) try {
  if (pipeline.problem) {
    require_problem_alone(pipeline, document, catalog);
  } else if (pipeline.data.path.empty()) {
    throw InputError("{} names no table. Add [data] with path = \"table.csv\", or [problem] with a name.",
                     document.file().string());
  }
  tune::require_valid(pipeline, catalog);
  if (pipeline.compare) {
    tune::require_plugins("compare.optimizers", pipeline.compare->optimizers, PluginKind::optimizer, catalog);
  }
} catch (const tune::KeyError& error) {
  document.refuse(*document.root().at_path(error.key).node(), error.key, error.complaint);
}

}  // namespace flockfit::pipeline
