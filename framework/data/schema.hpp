#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "data/matrix.hpp"
#include "data/read_options.hpp"

namespace flockfit::data {

struct SeriesLayout;

/// One input of a model. A number fills one column of the samples, and a category one for each level.
struct Feature {
  std::string name;
  std::vector<std::string> levels;
  /// A date or a time of day, as its seconds.
  bool is_time = false;

  [[nodiscard]] ColumnType type() const {
    return !levels.empty() ? ColumnType::category : is_time ? ColumnType::time : ColumnType::number;
  }
  [[nodiscard]] std::size_t columns() const { return levels.empty() ? 1 : levels.size(); }
};

/// The feature that each column of the samples belongs to.
[[nodiscard]] Indices column_features(const std::vector<Feature>& features);

/// Writes a feature into `x` from column `first` on: numbers as they are, and level positions one-hot coded.
void write_feature(const Feature& feature, const std::vector<double>& cells, Matrix& x, std::size_t first);

/// How a table becomes samples. A model keeps it, so that new data is treated exactly as its training rows were.
struct Schema {
  std::string target;
  std::vector<Feature> features;
  /// How to read new data.
  ReadOptions read;
  /// Null for a plain table.
  std::shared_ptr<const SeriesLayout> series;

  [[nodiscard]] bool is_series() const { return series != nullptr; }

  /// Formats a time of the series as a date, a year or a row number.
  [[nodiscard]] std::string time_text(double time) const;

  [[nodiscard]] std::vector<std::string> feature_names() const;

  /// A copy that has only these features, in their original order.
  [[nodiscard]] Schema with_features(const Indices& chosen) const;

  /// The columns to expect in new data, with their types.
  [[nodiscard]] std::vector<KnownColumn> known_columns() const;
};

// Reading throws InputError or nlohmann's exception if the document is damaged or contradicts itself.
void to_json(Json& json, const Feature& feature);
void from_json(const Json& json, Feature& feature);
void to_json(Json& json, const Schema& schema);
void from_json(const Json& json, Schema& schema);

}  // namespace flockfit::data
