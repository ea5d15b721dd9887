#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "data/matrix.hpp"
#include "data/read_options.hpp"

namespace flockfit::data {

struct SeriesLayout;

/// A category with more levels than this gets a code in place of a column for each level.
inline constexpr std::size_t most_plain_levels = 50;

/// The code has 3 digits, each with a column for each of its 17 values. Two of the first 289 levels share at most one
/// digit (it is a Reed-Solomon code), so all levels lie about equally far apart.
inline constexpr std::size_t code_base = 17;
inline constexpr std::size_t code_digits = 3;
[[nodiscard]] inline std::size_t code_digit(std::size_t level, std::size_t place) {
  return (level + place * (level / code_base) + place * place * (level / code_base / code_base)) % code_base;
}

/// One input of a model. A number fills one column of the samples, and a category one for each level.
struct Feature {
  std::string name;
  std::vector<std::string> levels;
  /// A date or a time of day, as its seconds.
  bool is_time = false;
  /// Whether a number has a second column, which is 1 where it is missing.
  bool marks_missing = false;
  /// Whether an empty cell is the number 0 or the first level, as in a column that says "yes" or nothing.
  bool empty_is_zero = false;

  [[nodiscard]] ColumnType type() const {
    return !levels.empty() ? ColumnType::category : is_time ? ColumnType::time : ColumnType::number;
  }
  [[nodiscard]] bool is_coded() const { return levels.size() > most_plain_levels; }
  [[nodiscard]] std::size_t columns() const {
    return is_coded() ? code_digits * code_base : !levels.empty() ? levels.size() : marks_missing ? 2 : 1;
  }
  /// Such as "colour=red".
  [[nodiscard]] std::string column_name(std::size_t column) const;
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
  /// The target's labels, as they were spelled. Empty if it is a number.
  std::vector<std::string> classes;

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
