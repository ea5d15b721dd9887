#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/names.hpp"
#include "data/groups.hpp"
#include "model/training.hpp"
#include "tune/ensemble/default_members.hpp"
#include "tune/plan.hpp"
#include "tune/policy.hpp"
#include "tune/race/rounds.hpp"
#include "tune/unseen_folds.hpp"

namespace flockfit::tune {
namespace {

/// Whether the default members' kernel has this parameter. A feature in brackets after the name is ignored.
bool is_ensemble_parameter(const std::string& name, const host::Catalog& catalog) {
  const host::Kernel kernel(catalog, policy::ensemble_kernel, {});
  return std::ranges::count(kernel.parameters(), name.substr(0, name.find('[')), &host::Parameter::name) > 0;
}

/// Whether the user has already asked for something that the plain defaults serve better: a swarm, a selection, or a
/// range for a parameter that would mean something else in each candidate.
bool asks_for_plain_search(const FitSpec& spec, const host::Catalog& catalog) {
  const SearchOptions& search = spec.search;
  const auto is_unambiguous = [&](const auto& range) {
    const std::string& name = range.first;
    return !search.kernel.empty() || name == "gamma" || is_ensemble_parameter(name, catalog);
  };
  const auto suits_descent = [&](const std::string& label) { return can_descend(host::Kernel(catalog, label, {})); };
  const bool lacks_gradient =
      !search.objectives.empty() && model::counts_errors(value_named<model::Metric>(search.objectives.front()));
  return lacks_gradient || spec.islands || !search.encodings.empty() ||
         !std::ranges::all_of(spec.parameters, is_unambiguous) || !std::ranges::all_of(search.kernel, suits_descent) ||
         (!search.optimizer.empty() && !search::Chain(catalog, search.optimizer).needs_gradients());
}

/// Whether so few rows repeat others that a search loses little without them.
bool are_few(std::size_t duplicates, const data::Samples& samples) {
  return duplicates * 10 < samples.size();
}

/// Whether the duplicates are mere copies, and leave enough other rows to search on.
bool are_spare_copies(const data::Duplicates& duplicates, const data::Samples& samples) {
  return duplicates.are_copies() && samples.size() - duplicates.count >= 50;
}

/// Rows of a group, and forecasts of one value from several origins, give each other away. The evidence would reward a
/// model for remembering them, and folds keep them apart. The evidence is quicker, so it stays where the search can
/// leave the duplicates out, or where an identifier says next to nothing about the target.
bool shares_targets(const data::Dataset& dataset, const ValidationOptions& validation) {
  const data::Samples& samples = dataset.train;
  if (samples.groups.empty()) return std::ranges::any_of(samples.steps, [](std::size_t step) { return step > 1; });
  if (!validation.group.empty()) return true;
  const std::size_t duplicates = samples.size() - data::first_rows(samples.groups).size();
  if (!dataset.split.identifiers.empty()) {
    return duplicates * 50 >= samples.size() &&
           data::intraclass_correlation(samples.groups, data::target_codes(samples.y)) > 0.1;
  }
  return !are_few(duplicates, samples) &&
         (dataset.ordered || !are_spare_copies({samples.x, data::target_codes(samples.y)}, samples));
}

/// A copy of a row, or a replicate that nearly agrees with it, would pass for proof that there is no noise. Returns
/// whether copies are so common that new rows will be copies too.
bool set_repeats_aside(SearchOptions& search, const data::Samples& samples) {
  if (search.distinct == false) return false;
  const data::Duplicates duplicates(samples.x, data::target_codes(samples.y));
  const bool copies = are_spare_copies(duplicates, samples);
  // Replicates that differ plainly are the best measure of the noise, and stay.
  const bool close_replicates = duplicates.count > 0 && !samples.groups.empty() && are_few(duplicates.count, samples) &&
                                data::intraclass_correlation(duplicates.firsts, data::target_codes(samples.y)) > 0.99;
  if (copies || close_replicates) search.distinct = true;
  return copies && duplicates.copies * 50 >= samples.size();
}

/// Whether the target is a quantity such as a count, a price or a power: it has no negative value, and either its name
/// or the shape of its values shows that 0 is a floor.
bool is_never_negative(const data::Dataset& dataset) {
  const Eigen::ArrayXd y = dataset.train.actual().col(0);
  if (y.minCoeff() < 0) return false;
  const std::string name = lowercase(dataset.schema.target);
  const auto is_named = [&](const char* word) { return name.find(word) != std::string::npos; };
  const std::array words{"price", "cost", "count",  "sales",    "demand", "power", "weight",
                         "mass",  "area", "volume", "duration", "价格",   "数量",  "功率"};
  if (std::ranges::any_of(words, is_named)) return true;
  return y.size() >= 20 && ((y == 0).count() > 1 || (y == y.round()).all() || data::skewness(y) > 0.5);
}

/// Where `fit` chooses among the user's kernels: a short first round, and a search on as many rows as the parameters
/// need.
void choose_race(FitSpec& spec, const data::Dataset& dataset, bool by_evidence, bool in_time_order) {
  SearchOptions& search = spec.search;
  const std::size_t rows = dataset.train.size();
  if (search.kernel.empty()) {
    search.kernel = {"linear"};
    if (rows >= policy::fewest_rows_for_a_width) search.kernel.emplace_back(policy::kernel);
  }
  if (!search.parameter_penalty)
    search.parameter_penalty = by_evidence ? policy::evidence_penalty : policy::error_penalty;
  if (!search.rows.empty()) return;
  const auto [fewest, most] = policy::first_round_rows;
  const std::size_t first = std::max(std::clamp(rows / 10, fewest, most), 4 * dataset.schema.features.size());
  Indices sizes{policy::last_round_rows};
  if (2 * first <= std::min(rows, sizes.front())) sizes.insert(sizes.begin(), first);
  search.rows = affordable_rounds(spec, sizes);
  // The evidence ignores the rows' order. Only folds that roll forward show whether a model follows a trend.
  if (!search.deciding_rows && by_evidence && in_time_order) {
    search.deciding_rows = std::min(policy::last_round_rows, affordable_rows(spec));
  }
}

void choose_ensemble(FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset, bool by_evidence,
                     bool recall_copies) {
  const policy::Means means = policy::of(spec.search.effort = spec.search.effort.value_or(Effort::standard));
  const std::size_t quarter = std::max<std::size_t>(1, dataset.train.size() / policy::calibration_folds);
  const std::size_t folds = dataset.train.size() <= means.held_out_rows
                                ? means.folds
                                : std::min((means.held_out_rows + quarter - 1) / quarter, policy::calibration_folds);
  EnsembleOptions& ensemble = spec.ensemble ? *spec.ensemble : spec.ensemble.emplace();
  const std::size_t budget = spec.search.limits.evaluations;
  const std::size_t searches = budget == 0 ? SIZE_MAX : std::max<std::size_t>(1, budget / policy::fewest_evaluations);
  if (ensemble.folds == 0) ensemble.folds = std::min(folds, searches);
  if (ensemble.block_rows == 0) ensemble.block_rows = means.block_rows;
  if (ensemble.members.empty()) {
    ensemble.members = default_members(spec, catalog, dataset, recall_copies);
    ensemble.members.resize(std::clamp<std::size_t>(searches / ensemble.folds, 1, ensemble.members.size()));
    // The part for equal rows takes the place of the noise, which copies share.
    if (recall_copies) spec.parameters.insert({"gamma", {1e6, 1e6}});
    // The members say all that these did.
    spec.scale.clear();
    spec.model.transform.reset();
    spec.search.prior = 0;
  }
  spec.parameters.insert({"gamma", {1e-4, 1e8}});
  if (spec.search.rows.empty()) {
    // Blocks take memory in proportion to their rows.
    const std::size_t affordable = affordable_rows(spec) * affordable_rows(spec) / ensemble.block_rows;
    spec.search.rows = by_evidence
                           ? Indices{std::clamp(affordable, policy::fewest_round_rows, means.searched_rows)}
                           : affordable_rounds(spec, {std::min(policy::last_round_rows, means.searched_rows / 6)});
  }
  // A series is trained in both forms, and a low rank forecasts it as well as an exact solve does.
  const std::size_t divisor = dataset.schema.is_series() ? 2 : 1;
  if (spec.model.exact_rows == 0) spec.model.exact_rows = means.exact_rows / divisor;
  if (spec.model.centres == 0) spec.model.centres = means.centres / divisor;
}

}  // namespace

void choose_automatically(FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset) {
  const data::Samples& samples = dataset.train;
  if (!samples.has_classes()) {
    if (spec.model.bounds.empty() && is_never_negative(dataset)) {
      spec.model.bounds = {0, HUGE_VAL};
      spec.model.lift_floor = true;
    }
    spec.model.adaptive_intervals = spec.model.adaptive_intervals.value_or(true);
  }
  if (!spec.ensemble && asks_for_plain_search(spec, catalog)) return;

  SearchOptions& search = spec.search;
  const std::size_t units = unrelated_units(samples);
  const bool stacks = spec.ensemble || (search.kernel.empty() && samples.size() >= policy::fewest_ensemble_rows &&
                                        units >= 2 * policy::calibration_folds);
  // Folds would see only a small part of a large table, and its many blocks can keep related rows apart too.
  // In a series, the related samples are those that forecast the same time, and blocks always part them.
  const bool blocks_part_rows =
      stacks && (dataset.schema.is_series() ||
                 (samples.size() > 2 * policy::last_round_rows && units >= policy::fewest_units_for_blocks));
  if (search.objectives.empty()) {
    search.objectives = {!blocks_part_rows && shares_targets(dataset, spec.validation) ? "mse" : "evidence"};
  }
  const bool by_evidence = search.objectives.front() == "evidence";
  const bool in_time_order = dataset.ordered || spec.validation.method == ValidationMethod::rolling;
  const bool recall_copies =
      by_evidence && !in_time_order && set_repeats_aside(search, samples) && !spec.parameters.contains("gamma");
  if (search.optimizer.empty()) {
    // Less than half a unit of log-likelihood is no gain.
    const double min_gain =
        std::max(spec.search.effort == Effort::quick ? 1e-3 : 3e-4, 1 / static_cast<double>(samples.size()));
    search.optimizer = offer(catalog, {PluginKind::optimizer,
                                       policy::gradient_optimizer,
                                       policy::gradient_optimizer,
                                       {{by_evidence ? "min_gain" : "tolerance", min_gain}}});
  }
  if (stacks) {
    choose_ensemble(spec, catalog, dataset, by_evidence, recall_copies);
  } else {
    choose_race(spec, dataset, by_evidence, in_time_order);
  }
}

}  // namespace flockfit::tune
