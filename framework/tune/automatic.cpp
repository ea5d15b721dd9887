
#include <algorithm>

#include "data/groups.hpp"
#include "tune/plan.hpp"
#include "tune/policy.hpp"
#include "tune/race/rounds.hpp"

namespace flockfit::tune {
namespace {

using Names = std::vector<std::string>;

/// Defines a label, unless the user has. Returns its name.
std::string offer(host::Catalog& catalog, const Label& label) {
  if (!catalog.defines(label.kind, label.name)) catalog.define(label.kind, label.name, label.plugin, label.options);
  return label.name;
}

/// The parts of the most flexible candidate.
std::vector<Label> blend_parts() {
  return {{PluginKind::kernel, "smooth", "matern", {{"smoothness", 2.5}, {"per_feature", true}}},
          {PluginKind::kernel, "rough", "laplace", {{"per_feature", true}}}};
}

/// From the simplest to the most flexible. With `recall_copies`, each has a part that is 1 between equal rows alone.
Names candidate_kernels(host::Catalog& catalog, const data::Dataset& dataset, bool recall_copies) {
  const auto define = [&](const std::string& name, const std::string& plugin, const OptionValues& options) {
    return offer(catalog, {PluginKind::kernel, name, plugin, options});
  };
  const auto sum = [&](const std::string& name, Names parts) {
    if (recall_copies) parts.push_back(define("repeat", "delta", {}));
    return parts.size() == 1 ? parts.front() : define(name, "mixed", {{"parts", parts}});
  };
  const std::size_t features = dataset.schema.features.size();
  const std::size_t rows = dataset.train.size();

  Names kernels{sum("linear-repeat", {"linear"})};
  if (rows >= policy::fewest_rows_for_a_width) kernels.push_back(sum("rbf-repeat", {"rbf"}));
  if (rows < std::max(policy::fewest_rows_for_feature_widths, 2 * features) || features > policy::most_feature_widths) {
    return kernels;
  }
  if (features > 1) kernels.push_back(sum("rbf-each-repeat", {define("rbf-each", "rbf", {{"per_feature", true}})}));
  if (rows >= policy::large_table) {
    kernels.push_back(sum("sharp-repeat", {define("sharp", "matern", {{"smoothness", 0.5}, {"per_feature", true}})}));
  }
  Names parts;
  for (const Label& part : blend_parts()) parts.push_back(offer(catalog, part));
  kernels.push_back(sum("blend", parts));
  return kernels;
}

/// Whether the user has already asked for something that the plain defaults serve better: a swarm, a selection, or a
/// range for a parameter that would mean something else in each candidate.
bool asks_for_plain_search(const FitSpec& spec, const host::Catalog& catalog) {
  const SearchOptions& search = spec.search;
  const auto is_unambiguous = [&](const auto& range) {
    const auto is_of = [&](const Label& part) { return range.first.starts_with(part.name + "."); };
    return !search.kernel.empty() || range.first == "gamma" || std::ranges::any_of(blend_parts(), is_of);
  };
  const auto suits_descent = [&](const std::string& label) { return can_descend(host::Kernel(catalog, label, {})); };
  return spec.islands || !search.encodings.empty() || !std::ranges::all_of(spec.parameters, is_unambiguous) ||
         !std::ranges::all_of(search.kernel, suits_descent) ||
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
    return duplicates * 50 >= samples.size() && data::intraclass_correlation(samples.groups, samples.y) > 0.1;
  }
  return !are_few(duplicates, samples) && (dataset.ordered || !are_spare_copies({samples.x, samples.y}, samples));
}

/// A copy of a row, or a replicate that nearly agrees with it, would pass for proof that there is no noise. Returns
/// whether copies are so common that new rows will be copies too.
bool set_repeats_aside(SearchOptions& search, const data::Samples& samples) {
  if (search.distinct == false) return false;
  const data::Duplicates duplicates(samples.x, samples.y);
  const bool copies = are_spare_copies(duplicates, samples);
  // Replicates that differ plainly are the best measure of the noise, and stay.
  const bool close_replicates = duplicates.count > 0 && !samples.groups.empty() && are_few(duplicates.count, samples) &&
                                data::intraclass_correlation(duplicates.firsts, samples.y) > 0.99;
  if (copies || close_replicates) search.distinct = true;
  return copies && duplicates.copies * 50 >= samples.size();
}

double default_penalty(bool by_evidence, std::size_t rows) {
  if (!by_evidence) return policy::error_penalty;
  return rows <= policy::small_table ? policy::small_table_penalty : policy::evidence_penalty;
}

/// A short first round, a search on as many rows as the parameters need, and for a large table a comparison on more.
void choose_rounds(FitSpec& spec, const data::Dataset& dataset, bool must_follow_trend) {
  const auto within = [](std::size_t size, const auto& bounds) { return std::clamp(size, bounds[0], bounds[1]); };
  const std::size_t rows = dataset.train.size();
  const std::size_t first = std::max(within(rows / 10, policy::first_round_rows), 4 * dataset.schema.features.size());
  Indices sizes{policy::last_round_rows};
  if (2 * first <= std::min(rows, sizes.front())) sizes.insert(sizes.begin(), first);
  spec.search.rows = affordable_rounds(spec, sizes);

  if (spec.search.deciding_rows) return;
  if (must_follow_trend) {
    spec.search.deciding_rows = std::min(policy::last_round_rows, affordable_rows(spec));
  } else if (rows >= policy::large_table) {
    // Some rows stay out of the comparison, which spares calibration its own searches.
    spec.search.deciding_rows =
        std::min({within(rows / 4, policy::deciding_rows), rows - policy::enough_held_out_rows, affordable_rows(spec)});
  }
}

}  // namespace

void choose_automatically(FitSpec& spec, host::Catalog& catalog, const data::Dataset& dataset) {
  if (asks_for_plain_search(spec, catalog)) return;
  SearchOptions& search = spec.search;
  const data::Samples& samples = dataset.train;

  if (search.objectives.empty()) search.objectives = {shares_targets(dataset, spec.validation) ? "mse" : "evidence"};
  const bool by_evidence = search.objectives.front() == "evidence";
  const bool in_time_order = dataset.ordered || spec.validation.method == ValidationMethod::rolling;
  const bool recall_copies =
      by_evidence && !in_time_order && set_repeats_aside(search, samples) && !spec.parameters.contains("gamma");

  if (search.kernel.empty()) {
    search.kernel = candidate_kernels(catalog, dataset, recall_copies);
    // The part for equal rows takes the place of the noise, which copies share.
    if (recall_copies) spec.parameters.insert({"gamma", {1e6, 1e6}});
    if (spec.scale.empty()) {
      spec.parameters.insert({"gamma", {1e-4, 1e8}});
      spec.scale = {Scale::standard};
      // A power transform would bend a series' trend.
      if (samples.size() >= 2 * dataset.schema.features.size() && !dataset.schema.is_series()) {
        spec.scale.push_back(Scale::power);
      }
    }
  }
  if (search.optimizer.empty()) {
    // Less than half a unit of log-likelihood is no gain.
    const double min_gain = std::max(1e-3, 1 / static_cast<double>(samples.size()));
    search.optimizer = offer(catalog, {PluginKind::optimizer,
                                       policy::gradient_optimizer,
                                       policy::gradient_optimizer,
                                       {{by_evidence ? "min_gain" : "tolerance", min_gain}}});
  }
  if (!search.parameter_penalty) search.parameter_penalty = default_penalty(by_evidence, samples.size());
  // The evidence ignores the rows' order. Only folds that roll forward show whether a model follows a trend.
  if (search.rows.empty()) choose_rounds(spec, dataset, by_evidence && in_time_order);
}

}  // namespace flockfit::tune
