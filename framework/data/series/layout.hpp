#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "data/options.hpp"
#include "data/samples.hpp"
#include "data/schema.hpp"
#include "data/series/time_grid.hpp"

namespace flockfit::data {

/// One column of a series: its values and their ascending time indices. Gaps are not stored.
struct Observations {
  std::vector<TimeIndex> indices;
  std::vector<double> values;

  [[nodiscard]] std::size_t size() const { return indices.size(); }

  void append(TimeIndex index, double value) {
    indices.push_back(index);
    values.push_back(value);
  }

  /// How many values there are at or before this time index.
  [[nodiscard]] std::size_t count_until(TimeIndex index) const {
    if (indices.empty() || index < indices.front()) return 0;
    if (index >= indices.back()) return size();
    // The search is narrowed to as many positions as there are missing values.
    const TimeIndex most = std::min<TimeIndex>(index - indices.front() + 1, std::ssize(indices));
    const TimeIndex least = std::max<TimeIndex>(std::ssize(indices) - (indices.back() - index), 0);
    return std::upper_bound(indices.begin() + least, indices.begin() + most, index) - indices.begin();
  }

  [[nodiscard]] bool has(TimeIndex index) const {
    const std::size_t count = count_until(index);
    return count > 0 && indices[count - 1] == index;
  }

  /// The last value at or before this time index; NaN if there is none.
  [[nodiscard]] double latest(TimeIndex index) const {
    const std::size_t count = count_until(index);
    return count == 0 ? no_value : values[count - 1];
  }

  /// The value at this index, linearly interpolated inside a gap. It reads no further ahead than the next value.
  [[nodiscard]] double interpolated(TimeIndex index) const {
    const std::size_t next = count_until(index);
    if (next == 0) return no_value;
    if (indices[next - 1] == index || next == size()) return values[next - 1];
    const double share =
        static_cast<double>(index - indices[next - 1]) / static_cast<double>(indices[next] - indices[next - 1]);
    return values[next - 1] + share * (values[next] - values[next - 1]);
  }

  /// The observations from `first` to `last`, and the one before if `first` lies in a gap.
  [[nodiscard]] Observations slice(TimeIndex first, TimeIndex last) const {
    const std::size_t end = count_until(last);
    const std::size_t begin = std::max<std::size_t>(count_until(first), 1) - 1;
    return {{indices.begin() + begin, indices.begin() + end}, {values.begin() + begin, values.begin() + end}};
  }
};

/// The observed target and covariates of a series, on one time grid.
struct History {
  TimeGrid grid;
  Observations target;
  /// In the order of `SeriesLayout::covariates`.
  std::vector<Observations> covariates;
  /// For each value of the target, its row in its file, from 1.
  Indices rows;

  /// The time index of the earliest value in any column.
  [[nodiscard]] TimeIndex start() const;
};

/// An exogenous variable of a series.
struct Covariate {
  Feature column;
  /// Whether its future values are known. Otherwise it is read only up to the forecast's origin.
  bool known = false;

  /// A column of marks has a value in every row, so it cannot show whether a row was measured.
  [[nodiscard]] bool can_be_missing() const { return !column.empty_is_zero; }
};

enum class Source {
  lag,        ///< The target `number` - 1 steps before the origin.
  season,     ///< The latest target that lies a multiple of `number` steps before the forecast's time.
  step,       ///< From the origin to the forecast's time.
  sine,       ///< Of the phase of cycle `number`; without dates, of a cycle of `number` steps.
  cosine,     ///< Likewise.
  at_origin,  ///< Covariate `number`.
  at_target,  ///< Covariate `number`, which is known in advance.
  change,     ///< How covariate `number` moves: if it is known, from the origin on; otherwise in the last step.
  delayed     ///< Covariate `number`, `lag` - 1 steps before the origin.
};
inline std::vector<std::string> names_of(Source) {
  return {"lag", "season", "step", "sine", "cosine", "at_origin", "at_target", "drift", "delayed"};
}

/// Where a feature's values come from.
struct Input {
  Source source = Source::lag;
  std::size_t number = 0;
  std::size_t lag = 0;

  [[nodiscard]] bool is_covariate() const { return source >= Source::at_origin; }
};

/// How to turn a table into a history, and a history into samples. Each sample forecasts one step from one origin.
struct SeriesLayout {
  /// Empty if the rows are numbered.
  std::vector<Feature> time;
  /// The columns that hold one row's values in turn; empty if a row has one value.
  std::vector<std::string> block;
  Spacing spacing;
  /// False in a model of release 0.1.0, whose calendar is that of UTC.
  bool keeps_offsets = true;
  /// Whether no input reads the target, so that new data need not have it. Then there are no `lags`.
  bool is_soft_sensor = false;
  /// Ascending. The value at the shortest lag is a sample's base, and must be present.
  Indices lags;
  /// Ascending. Empty if the covariates are read at the base.
  Indices input_lags;
  std::size_t horizon = 1;
  /// The season of the seasonal-naive forecast; 1 if the series has none.
  std::size_t season = 1;
  /// The number of training samples for each target value, each from another origin.
  std::size_t origins_per_target = 1;
  /// The rows that `update` keeps; 0 for all.
  std::size_t window = 0;
  /// Whether the base is subtracted from the target and its lags.
  bool changes = false;
  std::vector<Covariate> covariates;
  /// In the order of the schema's features.
  std::vector<Input> inputs;
  /// The end of the training history, so that `update` needs only the new rows. Its `rows` is empty.
  History recent;

  /// A copy that has only these inputs, and the covariates that they need.
  [[nodiscard]] SeriesLayout with_inputs(const Indices& chosen) const;

  /// The end of a history that is needed to forecast from `last`, with the covariates of the next `steps` steps.
  [[nodiscard]] History recent_history(const History& history, TimeIndex last, std::size_t steps = 0) const;

  /// How many steps a history has to span, its origin included, for every input to have a value.
  [[nodiscard]] std::size_t history_needed() const;

  /// The time index after which a forecast begins: that of the last target, or for a soft sensor that of the last
  /// value that is not known in advance. Throws InputError if there is none.
  [[nodiscard]] TimeIndex last_origin(const History& history) const;
};

/// Stores in the schema the end of the history's first `count` values, from which its model goes on forecasting.
[[nodiscard]] Schema with_recent_history(Schema schema, const History& history, std::size_t count);

/// The name and levels of an input's feature.
[[nodiscard]] Feature feature_of(const Input& input, const SeriesLayout& layout, const std::string& target);

// Reading throws InputError or nlohmann's exception if the document is damaged or contradicts itself.
void to_json(Json& json, const SeriesLayout& layout);
void from_json(const Json& json, SeriesLayout& layout);

/// Chooses the lags, seasons and other inputs of a layout that has its columns and spacing. It looks only at the first
/// `count` values. Returns a layout for each form that the options allow, levels first. Throws InputError.
[[nodiscard]] std::vector<SeriesLayout> plan_forms(SeriesLayout layout, const SeriesOptions& options,
                                                   const History& history, std::size_t count);

/// The lengths in steps, ascending, of the seasons that such a spacing suggests (a day and a week of hours, a year of
/// months) and that a series of this span has seen three times.
[[nodiscard]] Indices calendar_seasons(const Spacing& spacing, std::size_t block_columns, std::size_t span);

/// All seasons that the spacing suggests, whatever the span, and 52 weeks if the steps are a day or less.
[[nodiscard]] Indices plausible_seasons(const Spacing& spacing, std::size_t block_columns);

/// The length in steps of a cycle that the first `count` values clearly repeat; 1 if there is none.
[[nodiscard]] std::size_t repeating_season(const Observations& target, std::size_t count);

}  // namespace flockfit::data
