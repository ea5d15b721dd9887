#include "study/trial.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "search/chain.hpp"

namespace flockfit::study {

std::vector<Trial> plan_trials(const pipeline::Pipeline& pipeline, const host::Catalog& catalog,
                               const std::vector<data::Dataset>& forms) {
  const pipeline::SearchOptions& search = *pipeline.search;
  std::vector<Trial> trials;
  for (const data::Dataset& form : forms) {
    for (const data::Scale scale : pipeline.data.scale) {
      for (const std::string& kernel : search.kernel) {
        Trial& trial = trials.emplace_back(Trial{
            &form, model::make_design(catalog, kernel, form, scale, pipeline.model, pipeline.parameters), kernel});
        if (pipeline.data.scale.size() > 1) trial.name += ", " + name_of(scale);
        if (forms.size() > 1) trial.name += ", " + form.form;
        const auto& parameters = trial.design.parameters;
        const std::size_t searched = parameters.size() - std::ranges::count_if(parameters, &host::Parameter::is_fixed);
        const std::size_t switches = pipeline::selects_features(search, catalog) ? form.schema.features.size() : 0;
        trial.default_evaluations = search::default_evaluations(searched + switches);
      }
    }
  }
  std::vector<const model::Design*> designs(trials.size());
  std::ranges::transform(trials, designs.begin(), [](const Trial& trial) { return &trial.design; });
  model::require_known_parameters(pipeline.parameters, designs);
  return trials;
}

}  // namespace flockfit::study
