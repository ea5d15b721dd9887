#pragma once

#include <string>
#include <vector>

#include "data/schema.hpp"
#include "data/series/track.hpp"

namespace flockfit::data {

/// A series' columns on its grid.
struct History {
  TimeGrid grid;
  Track target;
  /// In the order of `SeriesLayout::covariates`.
  std::vector<Track> covariates;
  /// For each value of the target, its row in its file, from 1.
  Indices rows;
};

/// A column beside the target.
struct Covariate {
  Feature column;
  /// In advance. Otherwise it is used at the origin or before.
  bool known = false;
};

enum class Source {
  lag,        ///< The target `number` - 1 steps before the origin.
  season,     ///< The latest target that lies a multiple of `number` steps before the forecast's time.
  step,       ///< From the origin to the forecast's time.
  sine,       ///< Of the phase of cycle `number`; without dates, of a cycle of `number` steps.
  cosine,     ///< Likewise.
  at_origin,  ///< Covariate `number`.
  at_target,  ///< Covariate `number`, which is known in advance.
  drift       ///< How covariate `number` moves: if it is known, from the origin on; otherwise in the last step.
};
inline std::vector<std::string> names_of(Source) {
  return {"lag", "season", "step", "sine", "cosine", "at_origin", "at_target", "drift"};
}

/// Where a feature's values come from.
struct Input {
  Source source = Source::lag;
  std::size_t number = 0;

  [[nodiscard]] bool is_covariate() const { return source >= Source::at_origin; }
};

/// How a table becomes a history, and a history samples. A sample is one step from one origin.
struct SeriesLayout {
  /// Empty if the rows are numbered.
  std::vector<Feature> time;
  /// The columns that hold one row's values in turn; empty if a row has one value.
  std::vector<std::string> block;
  Spacing spacing;
  /// False in a model of release 0.1.0, whose calendar is that of UTC.
  bool keeps_offsets = true;
  /// Ascending. A sample needs a value at the first: its base.
  Indices lags;
  std::size_t horizon = 1;
  /// Of the seasonal-naive forecast; 1 if the series has none.
  std::size_t season = 1;
  /// From how many origins each training target is learned.
  std::size_t origins_per_target = 1;
  /// The rows that `update` keeps; 0 for all.
  std::size_t window = 0;
  /// Whether the target and its lags are taken less the base.
  bool changes = false;
  std::vector<Covariate> covariates;
  /// In the order of the schema's features.
  std::vector<Input> inputs;
  /// The end of what the model has learned, so that `update` needs the new rows only. It has no `rows`.
  History recent;

  /// With these inputs alone, and the covariates that they need.
  [[nodiscard]] SeriesLayout keeping(const Indices& chosen) const;

  /// The part of a history that samples after `last` need, with the covariates of so many steps after it.
  [[nodiscard]] History memory_of(const History& history, Slot last, std::size_t steps = 0) const;

  /// How many steps a history has to span, its origin included, for every input to have a value.
  [[nodiscard]] std::size_t reach() const;
};

/// The schema of a model that has learned the first `count` values of the history.
[[nodiscard]] Schema remembering(Schema schema, const History& history, std::size_t count);

/// The feature that an input gives.
[[nodiscard]] Feature feature_of(const Input& input, const SeriesLayout& layout, const std::string& target);

// Reading throws InputError or nlohmann's exception if the document is damaged or contradicts itself.
void to_json(Json& json, const SeriesLayout& layout);
void from_json(const Json& json, SeriesLayout& layout);

}  // namespace flockfit::data
