#include "io/pipeline/unused_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/names.hpp"
#include "host/kernel.hpp"

namespace flockfit::pipeline {
namespace {

struct Rule {
  const char* key;
  bool is_set;
  bool is_ignored;
  /// Ends the sentence "KEY has no effect".
  std::string reason;
};

std::vector<Rule> rules_of_command(const Pipeline& pipeline, std::string_view command) {
  const bool compares = command == "compare";
  const bool backtests = command == "backtest";
  const std::string in_command = fmt::format("in `{}`", command);
  const data::SeriesOptions series = pipeline.series.value_or(data::SeriesOptions{});
  const SearchOptions& search = pipeline.search;
  const std::vector<std::string> contenders = pipeline.compare.value_or(CompareOptions{}).optimizers;
  return {
      {"[compare]", pipeline.compare.has_value(), !compares, in_command},
      {"search.optimizer", !search.optimizer.empty(),
       compares && !contenders.empty() && std::ranges::count(contenders, search.optimizer) == 0,
       "in `compare`, which runs compare.optimizers"},
      {"search.evaluations", search.limits.evaluations > 0,
       compares && pipeline.compare && !pipeline.compare->budgets.empty(), "in `compare` when compare.budgets is set"},
      {"validation.outer_folds", pipeline.validation.outer_folds > 0, backtests, in_command},
      {"validation.calibrate", !pipeline.validation.calibrate, compares, in_command},
      {"model.refit", pipeline.model.refit, compares || backtests, in_command},
      {"report.grid", pipeline.landscape_grid > 0, compares, in_command},
      {"series.window", series.window > 0, compares, in_command},
      {"series.retune_every", series.retune_every > 0, !backtests, in_command},
      {"series.origin_hour", series.origin_hour.has_value(), !backtests, in_command},
  };
}

std::vector<Rule> rules_of_other_keys(const Pipeline& pipeline) {
  const data::DataOptions& data = pipeline.data;
  const bool has_test_table = !data.test_path.empty() || data.read.locates_test_rows();
  const ValidationOptions& validation = pipeline.validation;
  const ValidationOptions usual;
  const bool holds_out = validation.method == ValidationMethod::holdout;
  const bool leaves_one_out = validation.method == ValidationMethod::loo;
  const IslandOptions islands = pipeline.islands.value_or(IslandOptions{});
  return {
      {"data.test_fraction", data.test_fraction != data::DataOptions{}.test_fraction, has_test_table,
       "when the test rows are given"},
      {"validation.folds", validation.folds != usual.folds, holds_out || leaves_one_out,
       R"(unless validation.method is "kfold" or "rolling")"},
      {"validation.holdout_fraction", validation.holdout_fraction != usual.holdout_fraction, !holds_out,
       R"(unless validation.method is "holdout")"},
      {"validation.auto_group", !validation.auto_group, !validation.group.empty(), "when validation.group is set"},
      {"validation.stratify", validation.stratify, leaves_one_out && validation.outer_folds == 0, "on leave-one-out"},
      {"model.refit", pipeline.model.refit, data.test_fraction == 0 && !has_test_table, "without test rows"},
      {"report.grid", pipeline.landscape_grid > 0, pipeline.problem.has_value(), "on a problem"},
      {"islands.exchange_every", islands.exchange_every != IslandOptions{}.exchange_every, islands.count == 1,
       "on one island; set islands.count"},
      {"islands.optimizers", true, islands.optimizers.size() > islands.count, "past its first islands.count items"},
  };
}

/// True also if the kernel cannot be built without the data.
bool may_have_feature_parameters(const std::string& kernel, const host::Catalog& catalog) try {
  const auto is_per_feature = [](const host::Parameter& parameter) { return parameter.has(FLOCKFIT_PER_FEATURE); };
  const host::Kernel built(catalog, kernel, {});
  return std::ranges::any_of(built.parameters(), is_per_feature);
} catch (const std::exception&) {
  return true;
}

std::vector<Rule> rules_of_resolved_search(const Pipeline& pipeline, const host::Catalog& catalog) {
  const SearchOptions& search = pipeline.search;
  const ValidationOptions& validation = pipeline.validation;
  // Rolling folds still give the validation error, and choose among the trials.
  const bool uses_no_folds = !search.objectives.empty() && search.objectives.front() == "evidence" &&
                             validation.method != ValidationMethod::rolling;
  const char* const on_evidence =
      R"(on the objective "evidence", which uses no folds; to tune on folds, set search.objectives)";
  const auto takes_prior = [&](const std::string& kernel) { return may_have_feature_parameters(kernel, catalog); };
  const bool is_single_model = !pipeline.ensemble;
  const char* const on_ensemble = "on an ensemble. Set search.kernel for a single model";
  return {
      {"validation.method", validation.method.value_or(ValidationMethod::kfold) != ValidationMethod::kfold,
       uses_no_folds, on_evidence},
      {"validation.folds", validation.folds != ValidationOptions{}.folds, uses_no_folds, on_evidence},
      {"validation.stratify", validation.stratify, uses_no_folds, on_evidence},
      {"validation.scale_per_fold", !validation.scale_per_fold, uses_no_folds, on_evidence},
      {"search.effort", search.effort.has_value(), is_single_model,
       "on the budget of a single model, which search.evaluations sets"},
      {"search.prior", search.prior > 0, is_single_model && std::ranges::none_of(search.kernel, takes_prior),
       "unless a kernel has a parameter for each feature"},
      {"search.rows", search.rows.size() > 1, !is_single_model, "on an ensemble, except for its last size"},
      {"search.repeats", search.repeats > 1, !is_single_model, on_ensemble},
      {"search.deciding_rows", search.deciding_rows.has_value(), !is_single_model, on_ensemble},
      {"search.parameter_penalty", search.parameter_penalty.has_value(), !is_single_model, on_ensemble},
      {"validation.calibrate", !validation.calibrate, !is_single_model, on_ensemble},
      {"report.grid", pipeline.landscape_grid > 0, !is_single_model, on_ensemble},
  };
}

void append_notes(Notes& notes, const std::vector<Rule>& rules) {
  for (const Rule& rule : rules) {
    if (rule.is_set && rule.is_ignored) notes.push_back(fmt::format("{} has no effect {}.", rule.key, rule.reason));
  }
}

using Labels = std::set<std::pair<PluginKind, std::string>>;

Labels named_labels(const Pipeline& pipeline) {
  Labels labels;
  const auto add = [&](PluginKind kind, const std::vector<std::string>& chains) {
    for (const std::string& label : split(join(chains, "+"), '+')) labels.emplace(kind, label);
  };
  const SearchOptions& search = pipeline.search;
  add(PluginKind::optimizer, {search.optimizer, search.moves, search.refine});
  add(PluginKind::kernel, search.kernel);
  add(PluginKind::encoding, search.encodings);
  if (pipeline.compare) add(PluginKind::optimizer, pipeline.compare->optimizers);
  if (pipeline.islands) add(PluginKind::optimizer, pipeline.islands->optimizers);
  if (pipeline.problem) add(PluginKind::problem, pipeline.problem->names);
  return labels;
}

/// The labels of a composite kernel's parts. If it cannot be built without the data, all labels count as used.
std::vector<std::string> possible_parts(const std::string& kernel, const host::Catalog& catalog) {
  std::vector<std::string> parts;
  try {
    for (const host::Configured& part : host::Kernel(catalog, kernel, {}).components()) parts.push_back(part.label);
  } catch (const std::exception&) {
    for (const Label& label : catalog.labels()) parts.push_back(label.name);
  }
  return parts;
}

}  // namespace

Notes unused_keys(const Pipeline& pipeline, std::string_view command) {
  Notes notes;
  append_notes(notes, rules_of_command(pipeline, command));
  append_notes(notes, rules_of_other_keys(pipeline));
  return notes;
}

Notes unused_by_search(const Pipeline& pipeline, const host::Catalog& catalog) {
  Labels used = named_labels(pipeline);
  std::vector<std::string> kernels = pipeline.search.kernel;
  for (const Member& member : pipeline.ensemble.value_or(EnsembleOptions{}).members) kernels.push_back(member.kernel);
  for (const std::string& kernel : kernels) {
    for (const std::string& part : possible_parts(kernel, catalog)) used.emplace(PluginKind::kernel, part);
  }
  Notes notes;
  append_notes(notes, rules_of_resolved_search(pipeline, catalog));
  for (const Label& label : pipeline.labels) {
    if (used.contains({label.kind, label.name})) continue;
    notes.push_back(fmt::format("[{0}.{1}] has no effect, since the search does not use that {0}.", name_of(label.kind),
                                label.name));
  }
  return notes;
}

}  // namespace flockfit::pipeline
