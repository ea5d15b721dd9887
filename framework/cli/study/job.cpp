#include "cli/study/job.hpp"

#include <algorithm>

#include "data/series/layout.hpp"

namespace flockfit::cli {

tune::FitPlan plan_target(Job& job, const data::Tables& tables, const std::vector<std::string>& targets,
                          const std::string& target) {
  pipeline::Pipeline& pipeline = job.pipeline;
  data::resolve_marks(pipeline.data, pipeline);
  auto forms = std::make_shared<const std::vector<data::Dataset>>(data::prepare(tables, job.dataset_spec(), target));
  // The saved pipeline can name the target only if it is a column: not a generated name, nor a block of columns.
  if (tables.main.find(target) != nullptr) {
    pipeline.data.target = {target};
    // The saved pipeline must not use the other targets as features either.
    std::ranges::remove_copy(targets, std::back_inserter(pipeline.data.ignore), target);
  }
  if (const data::Schema& schema = forms->front().schema; schema.is_series() && !schema.series->is_soft_sensor) {
    pipeline::present(pipeline.series).lags = schema.series->lags;
  }
  tune::FitPlan plan = tune::resolve(pipeline, job.catalog, std::move(forms));
  pipeline.spec() = plan.spec;
  return plan;
}

}  // namespace flockfit::cli
