#include "study/inspection.hpp"

#include "data/folds.hpp"
#include "pipeline/writer.hpp"
#include "report/plan_description.hpp"
#include "study/defaults.hpp"
#include "study/trial.hpp"

namespace flockfit::study {

std::string describe_pipeline(const Job& job, bool as_json) {
  std::vector<report::Plan> plans;
  if (job.pipeline.problem) {
    Job single = job;
    static_cast<void>(settle_problem(single));
    plans.push_back({.pipeline = pipeline::to_toml(single.pipeline, single.catalog)});
  } else {
    const data::Tables tables = data::read_tables(job.pipeline.data);
    for (const std::string& target : data::target_names(tables, recipe_of(job.pipeline))) {
      Job single = job;
      const std::vector<data::Dataset> forms = settle_target(single, tables, target);
      const data::Dataset& dataset = forms.front();
      static_cast<void>(
          data::plan_validation(dataset.train, single.pipeline.validation, dataset.ordered, single.pipeline.seed));
      report::Plan& plan =
          plans.emplace_back(report::Plan{pipeline::to_toml(single.pipeline, single.catalog), dataset});
      for (const Trial& trial : plan_trials(single.pipeline, single.catalog, forms)) {
        plan.trials.push_back({trial.name, trial.design.parameters.flat()});
      }
    }
  }
  return as_json ? report::describe_as_json(plans) : report::describe(plans);
}

}  // namespace flockfit::study
