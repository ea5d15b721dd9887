#include "tune/plan.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "base/names.hpp"
#include "host/encoding.hpp"
#include "model/memory.hpp"
#include "model/training.hpp"
#include "search/minimize.hpp"
#include "tune/policy.hpp"
#include "tune/race/rounds.hpp"
#include "tune/selection/costs.hpp"
#include "tune/spec_check.hpp"

namespace flockfit::tune {
namespace {

template <class Value>
void fall_back(Value& field, Value preset) {
  if (field.empty()) field = std::move(preset);
}

/// Puts the encodings of parameters before those of features, and adds the default one if there is none.
void resolve_encodings(std::vector<std::string>& encodings, host::Catalog& catalog) {
  const auto for_features = [&](const std::string& label) {
    return host::decodes_features(catalog.resolve(PluginKind::encoding, label));
  };
  if (std::ranges::all_of(encodings, for_features)) encodings.insert(encodings.begin(), policy::parameter_encoding);
  std::ranges::stable_sort(encodings, {}, for_features);
  for (const std::string& label : encodings) catalog.use(PluginKind::encoding, label);
}

SelectionPlan resolve_selection(SearchOptions& search, host::Catalog& catalog) {
  const bool bare = search.bare.value_or(false);
  fall_back<std::string>(search.moves, bare ? no_stage : policy::subset_moves);
  fall_back<std::string>(search.refine, bare ? no_stage : policy::local_optimizer);
  // The moves find the best fronts when they have the whole budget. See docs/performance.md.
  fall_back(search.optimizer, search.moves == no_stage ? search::default_optimizer(2) : search.moves);
  const bool seeks_front = search.objectives.size() > 1;
  if (!seeks_front && !search.feature_penalty) search.feature_penalty = policy::feature_penalty;
  const auto stage = [&](const std::string& label) {
    return label == no_stage ? std::nullopt : std::optional(catalog.use(PluginKind::optimizer, label));
  };
  std::vector<Burden> burdens;
  for (const std::string& objective : std::span(search.objectives).subspan(1)) {
    burdens.push_back(objective == feature_cost_objective ? Burden::cost : Burden::count);
  }
  if (!seeks_front) burdens = {search.feature_costs.empty() ? Burden::count : Burden::cost};
  return {seeks_front,         std::move(burdens),  bare, search.feature_penalty.value_or(0),
          stage(search.moves), stage(search.refine)};
}

std::size_t default_evaluations(const FitPlan& plan, const model::Design& design) {
  const std::size_t searched = design.parameters.searched();
  if (plan.spec.ensemble && is_descent(plan.chain)) {
    return std::min(descent_evaluations(searched), policy::of(plan.spec.search.effort).evaluations);
  }
  if (is_descent(plan.chain) && searched > 0) return descent_evaluations(searched);
  return search::default_evaluations(searched + (plan.selection ? design.features.size() : 0));
}

/// What the spec asks to have tuned: the members of an ensemble, or each kernel with each scaling.
std::vector<Member> members_of(const FitSpec& spec) {
  if (spec.ensemble) return spec.ensemble->members;
  std::vector<Member> members;
  for (const Scale scale : spec.scale) {
    for (const std::string& kernel : spec.search.kernel) {
      members.push_back({kernel + (spec.scale.size() > 1 ? ", " + name_of(scale) : ""), kernel, scale,
                         spec.model.transform.value_or(Transform::none), spec.search.prior});
    }
  }
  return members;
}

model::Design design_of(const FitPlan& plan, const Member& member, const data::Dataset& form) {
  if (data::recombines_columns(member.scale) && plan.selection) {
    throw InputError(R"(data.scale = "{}" mixes neighbouring columns, so it cannot go with feature selection.)",
                     name_of(member.scale));
  }
  if (form.train.has_classes() && (member.transform != Transform::none || plan.spec.model.robust != Robust::none ||
                                   !plan.spec.model.bounds.empty())) {
    throw InputError("model.transform, model.bounds and model.robust are for numbers, and '{}' holds classes.",
                     form.schema.target);
  }
  ModelOptions options = plan.spec.model;
  options.transform = member.transform;
  model::Design design = model::make_design(plan.catalog, member.kernel, form, member.scale, options,
                                            plan.spec.parameters, policy::reference_kernel);
  design.prior = member.prior;
  // An ensemble tunes its widths on blocks of rows and then trains on all, so one scaling has to serve both.
  if (plan.spec.ensemble) {
    const auto shares_map = [&](const Trial& other) {
      return other.dataset == &form && other.design.scale == member.scale;
    };
    const auto known = std::ranges::find_if(plan.trials, shares_map);
    design.inputs = known != plan.trials.end()
                        ? known->design.inputs
                        : std::make_shared<const data::InputMap>(design.inputs_for(form.train.x));
  }
  return design;
}

void add_trials(FitPlan& plan, std::size_t sharers) {
  for (const data::Dataset& form : *plan.forms) {
    for (const Member& member : members_of(plan.spec)) {
      // A series' changes can be negative, and so have no logarithm or root.
      if (form.form == "change" && member.transform != Transform::none) continue;
      Trial& trial = plan.trials.emplace_back(Trial{&form, design_of(plan, member, form), member.name, 0, member});
      // One screen for outliers serves all trials, so that they are judged on the same rows.
      trial.design.screen = plan.trials.front().design.screen;
      trial.design.sharers = sharers;
      if (plan.forms->size() > 1) trial.name += ", " + form.form;
      trial.default_evaluations = default_evaluations(plan, trial.design);
      for (const host::Configured& part : trial.design.kernel->components())
        plan.catalog.use(PluginKind::kernel, part.label);
    }
  }
  if (plan.trials.empty())
    throw InputError(R"(model.transform cannot go with series.form = "change", which can be negative.)");
  std::vector<const model::Design*> designs(plan.trials.size());
  std::ranges::transform(plan.trials, designs.begin(), [](const Trial& trial) { return &trial.design; });
  model::require_known_parameters(plan.spec.parameters, designs);
}

/// False if the spec asks for an ensemble, by [ensemble] or by search.effort, and leaves any of its settings open.
bool is_fully_specified(const FitSpec& spec) {
  if (!spec.ensemble) return !spec.search.effort;
  return spec.ensemble->folds > 0 && spec.ensemble->block_rows > 0 && !spec.ensemble->members.empty() &&
         !spec.search.optimizer.empty() && !spec.search.objectives.empty() && !spec.search.rows.empty();
}

void require_within_bounds(const std::vector<double>& bounds, const data::Dataset& dataset) {
  if (bounds.empty()) return;
  const Matrix actual = dataset.train.actual();
  const auto outside = (actual.array() < bounds[0] || actual.array() > bounds[1]).count();
  if (2 * outside <= actual.size()) return;
  throw InputError("model.bounds is [{}, {}], but most values of '{}' lie outside. They run from {:g} to {:g}.",
                   bounds[0], bounds[1], dataset.schema.target, actual.minCoeff(), actual.maxCoeff());
}

Indices default_rounds(const FitPlan& plan) {
  const auto searches = [](const Trial& trial) { return trial.design.parameters.searched() > 0; };
  if (!plan.selection && std::ranges::none_of(plan.trials, searches)) return {model::most_exact_rows(plan.spec.model)};
  // The points of a front need scores that all compare with each other.
  if (plan.selection || plan.spec.ensemble || plan.dataset().train.size() <= policy::rounds.back())
    return {policy::rounds.back()};
  return {policy::rounds.begin(), policy::rounds.end()};
}

}  // namespace

data::Validation FitPlan::validation(const data::Samples& samples) const try {
  return data::plan_validation(samples, spec.validation, dataset().ordered, spec.seed);
} catch (const InputError&) {
  const std::size_t size = samples.size();
  const bool is_round = std::ranges::count(spec.search.rows, size) > 0;
  if (size == dataset().train.size() || !(is_round || spec.search.deciding_rows == size)) throw;
  throw InputError(
      "search.{}: a sample of {} of the {} training rows is too small for the validation's folds. Give a larger size.",
      is_round ? "rows" : "deciding_rows", size, dataset().train.size());
}

FitPlan resolve(FitSpec spec, const host::Catalog& installed, TargetForms forms, std::size_t sharers) {
  host::Catalog catalog = installed.with(spec.labels);
  require_valid(spec, catalog);
  if (spec.model.memory_gb == 0) spec.model.memory_gb = model::default_memory_gb();
  if (std::exchange(spec.automatic, false) || !is_fully_specified(spec))
    choose_automatically(spec, catalog, forms->front());

  SearchOptions& search = spec.search;
  if (!spec.ensemble) {
    fall_back(spec.scale, {Scale::standard});
    fall_back(search.kernel, {policy::kernel});
  }
  fall_back(search.objectives, {forms->front().train.has_classes() ? policy::class_objective : policy::objective});
  if (search.objectives.front() == name_of(model::Metric::balanced_error) && forms->front().train.has_classes()) {
    spec.model.balance_classes = spec.model.balance_classes.value_or(true);
  }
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
  require_fitting_costs(plan.spec.search, *plan.forms);
  add_trials(plan, sharers);
  if (!plan.spec.model.lift_floor) require_within_bounds(plan.spec.model.bounds, plan.dataset());
  SearchOptions& resolved = plan.spec.search;
  if (resolved.rows.empty()) resolved.rows = affordable_rounds(plan.spec, default_rounds(plan));
  std::size_t evaluations = 0;
  for (const Trial& trial : plan.trials) evaluations += trial.default_evaluations;
  if (plan.spec.ensemble) evaluations *= plan.spec.ensemble->folds;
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
