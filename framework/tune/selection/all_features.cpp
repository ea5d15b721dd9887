#include "tune/selection/all_features.hpp"

#include <algorithm>

#include "host/encoding.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

FitPlan without_selection(const FitPlan& plan, std::size_t spent) {
  const SearchOptions& asked = plan.spec.search;
  const auto [optimizer, needed] = local_search(plan);
  FitSpec spec = plan.spec;
  spec.search = {.optimizer = optimizer,
                 .kernel = asked.kernel,
                 .encodings = asked.encodings,
                 .objectives = {asked.objectives.front()},
                 .limits = {.evaluations = std::max(plan.trials.size(), std::min(2 * needed, spent)),
                            .seconds = asked.limits.seconds / (2 * policy::calibration_folds)},
                 .expand_bounds = asked.expand_bounds,
                 .rows = asked.rows,
                 .distinct = asked.distinct,
                 .parameter_penalty = asked.parameter_penalty,
                 .prior = asked.prior};
  std::erase_if(spec.search.encodings, [&](const std::string& label) {
    return host::decodes_features(plan.catalog.resolve(PluginKind::encoding, label));
  });
  spec.islands.reset();
  spec.landscape_grid = 0;
  return resolve(std::move(spec), plan.catalog, plan.forms);
}

search::Context own_part(search::Context context) {
  context.services.progress = nullptr;
  return context.part("all features");
}

}  // namespace

AllFeatures::AllFeatures(const FitPlan& selecting, const search::Context& context, const Tuned& selected)
    : plan(std::make_shared<const FitPlan>(without_selection(selecting, selected.search.evaluations.list.size()))),
      tuned(tune(*plan, own_part(context))),
      calibration(*plan, own_part(context), tuned) {}

}  // namespace flockfit::tune
