#include "study/trial.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "search/chain.hpp"

namespace flockfit::study {
namespace {

bool is_descent(const search::Chain& chain) {
  return chain.stages.size() == 1 && chain.needs_gradients();
}

/// With gradients, the number of steps grows slowly with the number of parameters.
std::size_t descent_evaluations(std::size_t parameters) {
  return 15 + static_cast<std::size_t>(10 * std::sqrt(static_cast<double>(parameters)));
}

}  // namespace

std::vector<Trial> plan_trials(const pipeline::Pipeline& pipeline, const host::Catalog& catalog,
                               const std::vector<data::Dataset>& forms) {
  const pipeline::SearchOptions& search = *pipeline.search;
  const bool descends = !search.optimizer.empty() && is_descent(search::Chain(catalog, search.optimizer));
  std::vector<Trial> trials;
  for (const data::Dataset& form : forms) {
    for (const data::Scale scale : pipeline.data.scale) {
      for (const std::string& kernel : search.kernel) {
        Trial& trial = trials.emplace_back(
            Trial{&form, model::make_design(catalog, kernel, form, scale, pipeline.model, pipeline.parameters, "rbf"),
                  kernel});
        trial.design.screen = trials.front().design.screen;
        if (pipeline.data.scale.size() > 1) trial.name += ", " + name_of(scale);
        if (forms.size() > 1) trial.name += ", " + form.form;
        trial.searched = trial.design.parameters.searched();
        const std::size_t switches = pipeline::selects_features(search, catalog) ? form.schema.features.size() : 0;
        trial.default_evaluations = search::default_evaluations(trial.searched + switches);
        if (descends && trial.searched > 0) trial.default_evaluations = descent_evaluations(trial.searched);
      }
    }
  }
  std::vector<const model::Design*> designs(trials.size());
  std::ranges::transform(trials, designs.begin(), [](const Trial& trial) { return &trial.design; });
  model::require_known_parameters(pipeline.parameters, designs);
  return trials;
}

}  // namespace flockfit::study
