#include "study/fit/automatic.hpp"

#include <algorithm>

#include "data/equal_rows.hpp"
#include "data/groups.hpp"
#include "host/kernel.hpp"
#include "search/chain.hpp"
#include "study/race/rounds.hpp"

namespace flockfit::study {
namespace {

using Labels = std::vector<std::string>;

/// A little over Akaike's 1, since the best of several trials is taken.
constexpr double evidence_penalty = 1.25;
/// On few rows, Akaike's criterion is too kind to many parameters.
constexpr double small_table_penalty = 1.6;
constexpr std::size_t small_table = 200;
/// An error that was itself minimized hangs on a few hard rows, which many parameters can fit by luck.
constexpr double error_penalty = 6;

/// More rows than this hardly move the parameters.
constexpr std::size_t settling_rows = 2000;

/// From this many rows on, training costs enough to pay for a closer look at more candidates.
constexpr std::size_t large_table = 4000;

/// Defines a label, unless the user has.
std::string offer_label(host::Catalog& catalog, host::Kind kind, const std::string& label, const std::string& plugin,
                        const host::OptionValues& options) {
  const auto same = [&](const host::Configured& known) { return known.label == label && known.plugin->kind == kind; };
  if (std::ranges::none_of(catalog.in_use(), same)) catalog.define(kind, label, plugin, options);
  return label;
}

/// From the simplest to the most flexible. With `remembering`, each has a part that is 1 between equal rows and 0
/// between others.
Labels candidate_kernels(host::Catalog& catalog, const data::Dataset& dataset, bool remembering) {
  const auto define = [&](const std::string& label, const std::string& plugin, const host::OptionValues& options) {
    return offer_label(catalog, host::Kind::kernel, label, plugin, options);
  };
  const auto sum = [&](const std::string& label, Labels parts) {
    if (remembering) parts.push_back(define("repeat", "laplace", {}));
    return parts.size() == 1 ? parts.front() : define(label, "mixed", {{"parts", parts}});
  };
  const std::size_t features = dataset.schema.features.size();
  const std::size_t rows = dataset.train.size();
  Labels kernels{sum("linear-repeat", {"linear"})};
  if (rows >= 8) kernels.push_back(sum("rbf-repeat", {"rbf"}));
  if (rows < std::max<std::size_t>(20, 2 * features) || features > 300) return kernels;
  if (features > 1) kernels.push_back(sum("rbf-each-repeat", {define("rbf-each", "rbf", {{"per_feature", true}})}));
  if (rows >= large_table) {
    kernels.push_back(sum("sharp-repeat", {define("sharp", "matern", {{"smoothness", 0.5}, {"per_feature", true}})}));
  }
  kernels.push_back(sum("blend", {define("smooth", "matern", {{"smoothness", 2.5}, {"per_feature", true}}),
                                  define("rough", "laplace", {{"per_feature", true}})}));
  return kernels;
}

/// Whether the user has already said what the plain defaults serve better: a classic search, or a selection.
bool asks_for_plain_search(const Job& job) {
  const pipeline::SearchOptions& search = *job.pipeline.search;
  const auto suits_candidates = [&](const auto& range) {
    const std::string& name = range.first;
    return name == "gamma" || name.starts_with("smooth.") || name.starts_with("rough.") || !search.kernel.empty();
  };
  const auto can_descend = [&](const std::string& label) {
    const host::Kernel kernel(job.catalog, label, {});
    const auto whole = [](const host::Parameter& parameter) { return parameter.has(FLOCKFIT_WHOLE); };
    return kernel.has_gradient() && std::ranges::none_of(kernel.parameters(), whole);
  };
  return job.pipeline.compare || job.pipeline.islands || !search.encodings.empty() ||
         !std::ranges::all_of(job.pipeline.parameters, suits_candidates) ||
         !std::ranges::all_of(search.kernel, can_descend) ||
         (!search.optimizer.empty() && !search::Chain(job.catalog, search.optimizer).needs_gradients());
}

/// Whether so few rows repeat others that a search loses little without them.
bool are_few(std::size_t repeats, const data::Samples& samples) {
  return repeats * 10 < samples.size();
}

/// Whether the repeats are mere copies, and leave enough other rows to search on.
bool are_spare_copies(const data::Repeats& repeats, const data::Samples& samples) {
  return repeats.are_copies() && samples.size() - repeats.count >= 50;
}

/// Rows of a group, and forecasts of one value from several origins, give each other away. The evidence would reward a
/// model for remembering them, and folds keep them apart. The evidence is quicker, so it stays where the search can
/// leave the repeats out, or where an identifier says next to nothing about the target.
bool shares_targets(const data::Dataset& dataset, const data::ValidationOptions& validation) {
  const data::Samples& samples = dataset.train;
  if (samples.groups.empty()) return std::ranges::any_of(samples.steps, [](std::size_t step) { return step > 1; });
  if (!validation.group.empty()) return true;
  const std::size_t repeats = samples.size() - data::first_rows(samples.groups).size();
  if (!dataset.split.identifiers.empty()) {
    return repeats * 50 >= samples.size() && data::intraclass_correlation(samples.groups, samples.y) > 0.1;
  }
  return !are_few(repeats, samples) && (dataset.ordered || !are_spare_copies({samples.x, samples.y}, samples));
}

/// A copy of a row, or a replicate that nearly agrees with it, would pass for proof that there is no noise. Returns
/// whether copies are so common that new rows will be copies too.
bool set_repeats_aside(pipeline::SearchOptions& search, const data::Samples& samples) {
  if (search.distinct == false) return false;
  const data::Repeats repeats(samples.x, samples.y);
  const bool copies = are_spare_copies(repeats, samples);
  // Replicates that differ plainly are the best measure of the noise, and stay.
  const bool close_replicates = repeats.count > 0 && !samples.groups.empty() && are_few(repeats.count, samples) &&
                                data::intraclass_correlation(repeats.firsts, samples.y) > 0.99;
  if (copies || close_replicates) search.distinct = true;
  return copies && repeats.copies * 50 >= samples.size();
}

double default_penalty(bool by_evidence, std::size_t rows) {
  if (!by_evidence) return error_penalty;
  return rows <= small_table ? small_table_penalty : evidence_penalty;
}

/// A short race, a search on as many rows as settle the parameters, and for a large table a comparison on more, since
/// the kernel that suits few rows is not always the one that suits many.
void settle_rounds(pipeline::Pipeline& pipeline, const data::Dataset& dataset) {
  const std::size_t rows = dataset.train.size();
  const std::size_t first = std::max(std::clamp<std::size_t>(rows / 10, 240, 600), 4 * dataset.schema.features.size());
  Indices sizes{settling_rows};
  if (2 * first <= std::min(rows, sizes.front())) sizes.insert(sizes.begin(), first);
  settle_rows(pipeline, sizes);
  if (rows >= large_table && !pipeline.search->deciding_rows) {
    pipeline.search->deciding_rows = std::min(std::clamp<std::size_t>(rows / 4, 5000, 8000), affordable_rows(pipeline));
  }
}

}  // namespace

void settle_automatically(Job& job, const data::Dataset& dataset) {
  if (asks_for_plain_search(job)) return;
  pipeline::Pipeline& pipeline = job.pipeline;
  pipeline::SearchOptions& search = *pipeline.search;
  const data::Samples& samples = dataset.train;

  if (search.objectives.empty())
    search.objectives = {shares_targets(dataset, pipeline.validation) ? "mse" : "evidence"};
  const bool by_evidence = search.objectives.front() == "evidence";
  const bool in_time_order = dataset.ordered || pipeline.validation.method == data::Method::rolling;
  const bool remembering =
      by_evidence && !in_time_order && set_repeats_aside(search, samples) && !pipeline.parameters.contains("gamma");

  if (search.kernel.empty()) {
    search.kernel = candidate_kernels(job.catalog, dataset, remembering);
    // That part takes over the noise, which copies share.
    if (remembering) pipeline.parameters.insert({{"gamma", {1e6, 1e6}}, {"repeat.sigma", {1e-9, 1e-9}}});
    if (pipeline.data.scale.empty()) {
      pipeline.parameters.insert({"gamma", {1e-4, 1e8}});
      pipeline.data.scale = {data::Scale::standard};
      // A bent scale would also bend a series beyond its training range.
      if (samples.size() >= 2 * dataset.schema.features.size() && !dataset.schema.is_series())
        pipeline.data.scale.push_back(data::Scale::power);
    }
  }
  if (search.optimizer.empty()) {
    // Less than half a unit of log-likelihood is no gain.
    const double min_gain = std::max(1e-3, 1 / static_cast<double>(samples.size()));
    search.optimizer = offer_label(job.catalog, host::Kind::optimizer, "lbfgs", "lbfgs",
                                   {{by_evidence ? "min_gain" : "tolerance", min_gain}});
  }
  if (!search.parameter_penalty) search.parameter_penalty = default_penalty(by_evidence, samples.size());
  if (!search.rows.empty()) return;
  // Only folds that roll forward show whether a model follows a trend.
  if (by_evidence && in_time_order && !search.deciding_rows) {
    search.deciding_rows = std::min(settling_rows, affordable_rows(pipeline));
  }
  settle_rounds(pipeline, dataset);
}

}  // namespace flockfit::study
