#include "tune/spec_check.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/keys.hpp"
#include "base/text.hpp"
#include "host/encoding.hpp"
#include "model/metric.hpp"
#include "search/chain.hpp"

namespace flockfit::tune {
namespace {

struct KeyRange {
  std::string_view key;
  double minimum;
  double maximum;
};

constexpr std::array key_ranges{
    KeyRange{"data.test_fraction", 0, 0.99},
    KeyRange{"validation.folds", 2, 1e6},
    KeyRange{"validation.holdout_fraction", 0.001, 0.99},
    KeyRange{"validation.outer_folds", 2, 1e4},
    KeyRange{"search.evaluations", 1, 1e8},
    KeyRange{"search.generations", 1, 1e7},
    KeyRange{"search.tolerance", 0, 1},
    KeyRange{"search.seconds", 0, 1e9},
    KeyRange{"search.repeats", 1, 1e4},
    KeyRange{"search.feature_penalty", 0, 1e6},
    KeyRange{"search.parameter_penalty", 0, 1e6},
    KeyRange{"search.prior", 0, 1e6},
    KeyRange{"ensemble.folds", 1, 100},
    KeyRange{"ensemble.block_rows", 16, 1e5},
    KeyRange{"model.centres", 96, 1e5},
    KeyRange{"model.memory_gb", 0.01, 1e6},
    KeyRange{"series.lags", 0, 1e5},
    KeyRange{"series.input_lags", 1, 1e5},
    KeyRange{"series.origin_hour", 0, 24},
    KeyRange{"series.horizon", 1, 1e4},
    KeyRange{"compare.repeats", 2, 1e4},
    KeyRange{"problem.dimensions", 1, 1e4},
    KeyRange{"islands.count", 1, 1e4},
    KeyRange{"islands.exchange_every", 1, 1e9},
    KeyRange{"report.grid", 2, 200},
};

/// A 0 is let through where it is the default, since there it means that the key is not set.
template <class Options>
void require_numbers_in_range(const std::string& table, Options& options) {
  const auto for_each_number = [](Options& of, const auto& take) {
    list_keys(of, [&]<class Field>(const char* key, const Field& field) {
      if constexpr (std::is_arithmetic_v<Field>) take(key, static_cast<double>(field));
      if constexpr (std::is_same_v<Field, std::optional<double>>) take(key, field.value_or(0));
    });
  };
  Options defaults;
  std::set<std::string> may_be_unset;
  for_each_number(defaults, [&](const char* key, double number) {
    if (number == 0) may_be_unset.insert(key);
  });
  for_each_number(options, [&](const char* key, double number) {
    if (number != 0 || !may_be_unset.contains(key)) require_in_range(table + key, number);
  });
}

void require_objectives(const std::vector<std::string>& objectives) {
  std::vector<std::string> valid = names_of(model::Metric{});
  valid.insert(valid.end(), {feature_count_objective, feature_cost_objective});
  for (std::size_t k = 0; k < objectives.size(); ++k) {
    if (std::ranges::count(valid, objectives[k]) == 0) {
      throw KeyError("search.objectives", "is not known. " + suggest(objectives[k], valid));
    }
    if ((objectives[k] == feature_count_objective || objectives[k] == feature_cost_objective) != (k > 0)) {
      throw KeyError(
          "search.objectives",
          R"(must be one measure of error, followed by "feature-count", "feature-cost" or both for a Pareto front)");
    }
  }
  if (std::set(objectives.begin(), objectives.end()).size() < objectives.size()) {
    throw KeyError("search.objectives", "names something twice");
  }
}

void require_no_selection_keys(const SearchOptions& search) {
  const std::string remedy = R"(, so add encodings = ["log-parameter", "feature-weight"])";
  if (search.objectives.size() > 1) throw KeyError("search.objectives", "counts features" + remedy);
  for (const auto& [key, is_set] : {std::pair{"search.feature_penalty", search.feature_penalty.has_value()},
                                    {"search.feature_costs", !search.feature_costs.empty()},
                                    {"search.bare", search.bare == true},
                                    {"search.moves", !search.moves.empty()},
                                    {"search.refine", !search.refine.empty()}}) {
    if (is_set) throw KeyError(key, "is for feature selection" + remedy);
  }
}

void require_valid_selection(const SearchOptions& search, const host::Catalog& catalog) {
  if (search.rows.size() > 1) throw KeyError("search.rows", "must be one size when features are selected");
  if (search.deciding_rows) throw KeyError("search.deciding_rows", "cannot go with feature selection");
  if (search.feature_penalty && search.objectives.size() > 1) {
    throw KeyError("search.feature_penalty",
                   R"(has no effect when "feature-count" or "feature-cost" is an objective; leave one of them out)");
  }
  if (search.feature_costs.empty() && std::ranges::count(search.objectives, feature_cost_objective) > 0) {
    throw KeyError("search.objectives",
                   R"(has "feature-cost", so add search.feature_costs, such as {load = 40, "*" = 5})");
  }
  for (const auto& [name, cost] : search.feature_costs) {
    if (!(cost >= 0 && cost <= 1e15))
      throw KeyError("search.feature_costs", fmt::format("must give '{}' a cost from 0 to 1e15", name));
  }
  for (const auto& [key, label] : {std::pair("search.moves", search.moves), {"search.refine", search.refine}}) {
    if (label.empty() || label == no_stage) continue;
    if (search.bare == true) throw KeyError(key, "cannot go with search.bare, which leaves that stage out");
    if (label.find('+') != std::string::npos) throw KeyError(key, "must be one optimizer, and not a chain");
    require_plugins(key, {label}, PluginKind::optimizer, catalog);
  }
}

void require_valid_ensemble(FitSpec& spec, const host::Catalog& catalog) {
  require_numbers_in_range("ensemble.", *spec.ensemble);
  const SearchOptions& search = spec.search;
  for (const auto& [key, is_set] : {std::pair{"search.kernel", !search.kernel.empty()},
                                    {"search.encodings", selects_features(search, catalog)},
                                    {"data.scale", !spec.scale.empty() && !spec.ensemble->members.empty()},
                                    {"model.transform", spec.model.transform && !spec.ensemble->members.empty()}}) {
    if (is_set)
      throw KeyError(key, "cannot go with [ensemble], whose members each have their own kernel, scale and transform");
  }
  std::set<std::string> names;
  for (const Member& member : spec.ensemble->members) {
    if (member.name.empty() || member.kernel.empty() || !names.insert(member.name).second || !(member.prior >= 0)) {
      throw KeyError("ensemble.members", "must each have a name of their own, a kernel, and no negative prior");
    }
    require_plugins("ensemble.members", {member.kernel}, PluginKind::kernel, catalog);
  }
}

}  // namespace

void require_in_range(const std::string& key, double number) {
  const auto range = std::ranges::find(key_ranges, key, &KeyRange::key);
  if (range == key_ranges.end() || (number >= range->minimum && number <= range->maximum)) return;
  throw KeyError(key, fmt::format("must be from {} to {}", range->minimum, range->maximum));
}

void require_plugins(const std::string& key, const std::vector<std::string>& labels, PluginKind kind,
                     const host::Catalog& catalog) {
  try {
    for (const std::string& label : labels) {
      for (const std::string& stage :
           kind == PluginKind::optimizer ? search::stage_labels(label) : std::vector{label}) {
        static_cast<void>(catalog.resolve(kind, stage));
      }
    }
  } catch (const InputError& problem) {
    throw KeyError(key, fmt::format("cannot be used: {}", problem.what()));
  }
  if (std::set(labels.begin(), labels.end()).size() < labels.size()) throw KeyError(key, "names something twice");
}

void require_valid(FitSpec spec, const host::Catalog& catalog) {
  const SearchOptions& search = spec.search;
  require_numbers_in_range("validation.", spec.validation);
  require_numbers_in_range("search.", spec.search);
  require_numbers_in_range("model.", spec.model);
  if (spec.landscape_grid > 0) require_in_range("report.grid", static_cast<double>(spec.landscape_grid));
  if (const std::vector<double>& bounds = spec.model.bounds;
      !bounds.empty() && !(bounds.size() == 2 && bounds[0] < bounds[1])) {
    throw KeyError("model.bounds", "must be the lowest and then the highest value, such as [0, inf]");
  }
  if (spec.ensemble) require_valid_ensemble(spec, catalog);
  if (spec.islands) {
    require_numbers_in_range("islands.", *spec.islands);
    for (const std::string& label : spec.islands->optimizers) {
      require_plugins("islands.optimizers", {label}, PluginKind::optimizer, catalog);
    }
  }
  if (!search.optimizer.empty())
    require_plugins("search.optimizer", {search.optimizer}, PluginKind::optimizer, catalog);
  require_plugins("search.kernel", search.kernel, PluginKind::kernel, catalog);
  require_plugins("search.encodings", search.encodings, PluginKind::encoding, catalog);
  require_objectives(search.objectives);
  selects_features(search, catalog) ? require_valid_selection(search, catalog) : require_no_selection_keys(search);
  if (std::ranges::adjacent_find(search.rows, std::greater_equal{}) != search.rows.end() ||
      (!search.rows.empty() && search.rows.front() < 2)) {
    throw KeyError("search.rows", "must be sizes of at least 2, each larger than the one before it");
  }
  if (search.deciding_rows == 1U) throw KeyError("search.deciding_rows", "must be at least 2, or 0 for none");
  if (search.limits.tolerance > 0 && search.limits.patience == 0) {
    throw KeyError("search.tolerance", "has no effect without search.patience; set that too");
  }
}

bool selects_features(const SearchOptions& search, const host::Catalog& catalog) {
  return std::ranges::any_of(search.encodings, [&](const std::string& label) {
    return host::decodes_features(catalog.resolve(PluginKind::encoding, label));
  });
}

}  // namespace flockfit::tune
