#include "cli/perform.hpp"
#include "cli/study/studies.hpp"

namespace flockfit::cli {

std::vector<Command> study_commands() {
  std::vector<Option> fit_options = study_options();
  fit_options.insert(fit_options.begin(), {"target", "COLUMN", "A column to predict (default: a guess)", true});
  return {
      {"fit",
       {"DATA"},
       "Find the best model for a table",
       fit_options,
       [](const Invocation& invocation) { return perform(invocation, run, job_for_table); }},
      {"run",
       {"PIPELINE"},
       "Run the search that a pipeline describes",
       study_options(),
       [](const Invocation& invocation) { return perform(invocation, run); }},
      {"compare",
       {"PIPELINE"},
       "Compare optimizers over repeats, with statistical tests",
       study_options(),
       [](const Invocation& invocation) { return perform(invocation, compare); }},
  };
}

}  // namespace flockfit::cli
