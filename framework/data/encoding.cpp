#include "data/encoding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "data/read/words.hpp"
#include "data/samples.hpp"

namespace flockfit::data {

FeatureEncoder::FeatureEncoder(const Feature& feature, const Column& column, const Table& table)
    : feature_(&feature), column_(&column) {
  const bool is_empty = std::ranges::all_of(column.values, [](double cell) { return std::isnan(cell); });
  if (!is_empty && has_levels(column) == feature.levels.empty()) {
    throw InputError("{}: column '{}' held {} in training, and does not here. Correct its cells.", table.path.string(),
                     column.name, feature.levels.empty() ? "numbers" : "categories");
  }
  std::vector<std::string> keys(feature.levels.size());
  std::ranges::transform(feature.levels, keys.begin(), name_key);
  for (const std::string& level : column.levels) {
    auto place = std::ranges::find(feature.levels, level) - feature.levels.begin();
    if (place == std::ssize(keys)) place = std::ranges::find(keys, name_key(level)) - keys.begin();
    places_.push_back(place);
  }
}

void FeatureEncoder::write(double cell, Matrix& x, std::size_t sample, std::size_t first) const {
  const std::size_t levels = feature_->levels.size();
  if (levels == 0) {
    x(sample, first) = cell;
    return;
  }
  const std::size_t place = std::isnan(cell) ? levels : places_[static_cast<std::size_t>(cell)];
  for (std::size_t level = 0; level < levels; ++level) {
    x(sample, first + level) = place == levels ? std::numeric_limits<double>::quiet_NaN() : level == place;
  }
}

void FeatureEncoder::warn_of_unseen(std::span<const double> cells, Notes& warnings) const {
  if (feature_->levels.empty()) return;
  const auto unseen = std::ranges::find_if(cells, [&](double cell) {
    return !std::isnan(cell) && places_[static_cast<std::size_t>(cell)] == feature_->levels.size();
  });
  if (unseen == cells.end()) return;
  warnings.push_back(
      fmt::format("'{}' has categories that the model has not learned, such as {}. They count as missing.",
                  column_->name, quote(column_->levels[static_cast<std::size_t>(*unseen)])));
}

Matrix encode_rows(const std::vector<Feature>& features, const Table& table, const Indices& rows, Notes& warnings) {
  Matrix x(rows.size(), column_features(features).size());
  std::size_t first = 0;
  for (const Feature& feature : features) {
    const Column& column = trained_column(table, feature.name);
    const FeatureEncoder encoder(feature, column, table);
    const std::vector<double> cells = picked(column.values, rows);
    for (std::size_t sample = 0; sample < cells.size(); ++sample) encoder.write(cells[sample], x, sample, first);
    encoder.warn_of_unseen(cells, warnings);
    first += feature.columns();
  }
  return x;
}

const Column& trained_column(const Table& table, const std::string& name) {
  if (const Column* column = table.find(name)) return *column;
  std::vector<std::string> names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), &Column::name);
  throw InputError("{} has no column '{}', which the model needs. {}", table.path.string(), name, suggest(name, names));
}

}  // namespace flockfit::data
