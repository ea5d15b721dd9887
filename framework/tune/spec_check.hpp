#pragma once

#include "base/error.hpp"
#include "host/catalog.hpp"

namespace flockfit::tune {

inline constexpr const char* feature_count_objective = "feature-count";
inline constexpr const char* feature_cost_objective = "feature-cost";
/// In place of an optimizer's name, it turns a stage off.
inline constexpr const char* no_stage = "none";

/// One key's value is wrong. Whoever read the key from a file can add its place.
struct KeyError : InputError {
  KeyError(std::string wrong_key, std::string what_is_wrong)
      : InputError("{} {}", wrong_key, what_is_wrong), key(std::move(wrong_key)), complaint(std::move(what_is_wrong)) {}

  std::string key;
  std::string complaint;
};

/// Throws KeyError if a number is outside the range that this key allows.
void require_in_range(const std::string& key, double number);

/// Throws KeyError unless the labels are distinct plugins of this kind. Optimizers may be chains.
void require_plugins(const std::string& key, const std::vector<std::string>& labels, PluginKind kind,
                     const host::Catalog& catalog);

/// Throws KeyError for anything that is wrong whatever the data. `catalog` knows the spec's labels.
void require_valid(FitSpec spec, const host::Catalog& catalog);

/// Whether any of the search's encodings chooses features.
[[nodiscard]] bool selects_features(const SearchOptions& search, const host::Catalog& catalog);

}  // namespace flockfit::tune
