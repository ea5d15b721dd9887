#include "tune/plan.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "host/encoding.hpp"
#include "model/memory.hpp"
#include "search/minimize.hpp"
#include "tune/policy.hpp"
#include "tune/race/rounds.hpp"
#include "tune/spec_check.hpp"

namespace flockfit::tune {
namespace {

template <class Value>
void fall_back(Value& field, Value preset) {
  if (field.empty()) field = std::move(preset);
}

/// Those of parameters come first, and there is always one.
void resolve_encodings(std::vector<std::string>& encodings, host::Catalog& catalog) {
  const auto for_features = [&](const std::string& label) {
    return host::decodes_features(catalog.resolve(PluginKind::encoding, label));
  };
  if (std::ranges::all_of(encodings, for_features)) encodings.insert(encodings.begin(), policy::parameter_encoding);
  std::ranges::stable_sort(encodings, {}, for_features);
  for (const std::string& label : encodings) catalog.use(PluginKind::encoding, label);
}

SelectionPlan resolve_selection(SearchOptions& search, host::Catalog& catalog) {
  fall_back<std::string>(search.moves, policy::subset_moves);
  fall_back<std::string>(search.refine, policy::local_optimizer);
  // The moves measure best when they have the whole budget. See docs/performance.md.
  fall_back(search.optimizer, search.moves == no_stage ? search::default_optimizer(2) : search.moves);
  const bool seeks_front = search.objectives.size() > 1;
  if (!seeks_front && !search.feature_penalty) search.feature_penalty = policy::feature_penalty;
  const auto stage = [&](const std::string& label) {
    return label == no_stage ? std::nullopt : std::optional(catalog.use(PluginKind::optimizer, label));
  };
  return {seeks_front, search.feature_penalty.value_or(0), stage(search.moves), stage(search.refine)};
}

std::size_t default_evaluations(const FitPlan& plan, const model::Design& design) {
  const std::size_t searched = design.parameters.searched();
  if (is_descent(plan.chain) && searched > 0) return descent_evaluations(searched);
  return search::default_evaluations(searched + (plan.selection ? design.features.size() : 0));
}

void add_trials(FitPlan& plan, std::size_t sharers) {
  const FitSpec& spec = plan.spec;
  for (const data::Dataset& form : *plan.forms) {
    for (const Scale scale : spec.scale) {
      for (const std::string& kernel : spec.search.kernel) {
        Trial& trial = plan.trials.emplace_back(Trial{&form,
                                                      model::make_design(plan.catalog, kernel, form, scale, spec.model,
                                                                         spec.parameters, policy::reference_kernel),
                                                      kernel});
        // One screen for outliers serves all trials, so that they are judged on the same rows.
        trial.design.screen = plan.trials.front().design.screen;
        trial.design.sharers = sharers;
        if (spec.scale.size() > 1) trial.name += ", " + name_of(scale);
        if (plan.forms->size() > 1) trial.name += ", " + form.form;
        trial.default_evaluations = default_evaluations(plan, trial.design);
        for (const host::Configured& part : trial.design.kernel->components())
          plan.catalog.use(PluginKind::kernel, part.label);
      }
    }
  }
  std::vector<const model::Design*> designs(plan.trials.size());
  std::ranges::transform(plan.trials, designs.begin(), [](const Trial& trial) { return &trial.design; });
  model::require_known_parameters(spec.parameters, designs);
}

Indices default_rounds(const FitPlan& plan) {
  const auto searches = [](const Trial& trial) { return trial.design.parameters.searched() > 0; };
  if (!plan.selection && std::ranges::none_of(plan.trials, searches)) return {plan.spec.model.exact_rows};
  // The points of a front need scores that all compare with each other.
  if (plan.selection || plan.dataset().train.size() <= policy::rounds.back()) return {policy::rounds.back()};
  return {policy::rounds.begin(), policy::rounds.end()};
}

}  // namespace

FitPlan resolve(FitSpec spec, const host::Catalog& installed, TargetForms forms, std::size_t sharers) {
  host::Catalog catalog = installed.with(spec.labels);
  require_valid(spec, catalog);
  if (spec.model.memory_gb == 0) spec.model.memory_gb = model::default_memory_gb();
  if (std::exchange(spec.automatic, false)) choose_automatically(spec, catalog, forms->front());

  SearchOptions& search = spec.search;
  fall_back(spec.scale, {Scale::standard});
  fall_back(search.kernel, {policy::kernel});
  fall_back(search.objectives, {policy::objective});
  if (!spec.validation.method) {
    spec.validation.method = forms->front().ordered ? ValidationMethod::rolling : ValidationMethod::kfold;
  }
  if (!search.distinct && data::leaves_out_single_rows(forms->front().train, spec.validation)) search.distinct = true;
  resolve_encodings(search.encodings, catalog);
  std::optional<SelectionPlan> selection;
  if (selects_features(search, catalog)) selection = resolve_selection(search, catalog);
  fall_back(search.optimizer, search::default_optimizer(1));
  search::Chain chain = search::use_chain(catalog, search.optimizer, spec.islands);
  const auto metric = value_named<model::Metric>(search.objectives.front());

  FitPlan plan{std::move(spec), std::move(catalog), std::move(forms), metric, std::move(chain), std::move(selection)};
  // Folds that the rows cannot fill are refused before any search.
  static_cast<void>(plan.validation(plan.dataset().train));
  add_trials(plan, sharers);
  SearchOptions& resolved = plan.spec.search;
  if (resolved.rows.empty()) resolved.rows = affordable_rounds(plan.spec, default_rounds(plan));
  std::size_t evaluations = 0;
  for (const Trial& trial : plan.trials) evaluations += trial.default_evaluations;
  resolved.limits = search::with_budget(resolved.limits, evaluations);
  plan.spec.labels = plan.catalog.labels();
  return plan;
}

bool is_descent(const search::Chain& chain) {
  return chain.stages.size() == 1 && chain.needs_gradients();
}

std::size_t descent_evaluations(std::size_t parameters) {
  return 15 + static_cast<std::size_t>(10 * std::sqrt(parameters));
}

bool can_descend(const host::Kernel& kernel) {
  const auto whole = [](const host::Parameter& parameter) { return parameter.has(FLOCKFIT_WHOLE); };
  return kernel.has_gradient() && std::ranges::none_of(kernel.parameters(), whole);
}

}  // namespace flockfit::tune
