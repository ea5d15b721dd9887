#include "data/encoding.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/wording.hpp"
#include "data/read/words.hpp"
#include "data/samples.hpp"
#include "data/series/layout.hpp"

namespace flockfit::data {
namespace {

// For each of the column's levels, its position among the feature's or NaN.
std::vector<double> learned_positions(const Feature& feature, const Column& column) {
  std::vector<std::string> keys(feature.levels.size());
  std::ranges::transform(feature.levels, keys.begin(), level_key);
  std::vector<double> places;
  places.reserve(column.levels.size());
  for (const std::string& level : column.levels) {
    auto place = std::ranges::find(feature.levels, level) - feature.levels.begin();
    if (place == std::ssize(keys)) place = std::ranges::find(keys, level_key(level)) - keys.begin();
    places.push_back(place == std::ssize(keys) ? no_value : static_cast<double>(place));
  }
  return places;
}

}  // namespace

const Column& trained_column(const Table& table, const std::string& name) {
  if (const Column* column = table.find(name)) return *column;
  std::vector<std::string> names(table.columns.size());
  std::ranges::transform(table.columns, names.begin(), &Column::name);
  throw InputError("{} has no column '{}', which the model needs. {}", table.path.string(), name, suggest(name, names));
}

std::vector<double> feature_cells(const Feature& feature, const Table& table, const Indices& rows, Notes& warnings) {
  const Column& column = trained_column(table, feature.name);
  std::vector<double> cells = picked(column.values, rows);
  if (has_levels(column) == feature.levels.empty() &&
      !std::ranges::all_of(cells, [](double cell) { return std::isnan(cell); })) {
    throw InputError("{}: column '{}' held {} in training, and does not here. Correct its cells.", table.path.string(),
                     column.name, feature.levels.empty() ? "numbers" : "categories");
  }
  if (feature.levels.empty()) return cells;
  const std::vector<double> places = learned_positions(feature, column);
  const std::string* unseen = nullptr;
  for (double& cell : cells) {
    if (std::isnan(cell)) continue;
    const auto level = static_cast<std::size_t>(cell);
    cell = places[level];
    if (std::isnan(cell) && unseen == nullptr) unseen = &column.levels[level];
  }
  if (unseen != nullptr) {
    warnings.push_back(
        fmt::format("'{}' has categories that the model has not learned, such as {}. They count as missing.",
                    column.name, quote(*unseen)));
  }
  return cells;
}

void write_feature(const Feature& feature, const std::vector<double>& cells, Matrix& x, std::size_t first) {
  if (feature.levels.empty()) std::ranges::copy(cells, x.col(first).data());
  for (std::size_t level = 0; level < feature.levels.size(); ++level) {
    std::ranges::transform(cells, x.col(first + level).data(),
                           [&](double cell) { return std::isnan(cell) ? cell : cell == static_cast<double>(level); });
  }
}

Matrix encode_rows(const std::vector<Feature>& features, const Table& table, const Indices& rows, Notes& warnings) {
  Matrix x(rows.size(), column_features(features).size());
  std::size_t first = 0;
  for (const Feature& feature : features) {
    write_feature(feature, feature_cells(feature, table, rows, warnings), x, first);
    first += feature.columns();
  }
  return x;
}

EmptyColumnWatch::EmptyColumnWatch(const Schema& schema) {
  if (schema.is_series()) {
    for (const Covariate& covariate : schema.series->covariates) empty_.push_back(covariate.column.name);
  } else {
    for (const Feature& feature : schema.features) empty_.push_back(feature.name);
  }
}

void EmptyColumnWatch::look_at(const Table& piece) {
  has_rows_ = has_rows_ || piece.rows() > 0;
  std::erase_if(empty_, [&](const std::string& name) {
    return !std::ranges::all_of(trained_column(piece, name).values, [](double cell) { return std::isnan(cell); });
  });
}

Notes EmptyColumnWatch::warnings() const {
  if (!has_rows_ || empty_.empty()) return {};
  std::vector<std::string> names(empty_.size());
  std::ranges::transform(empty_, names.begin(), [](const std::string& name) { return quote(name); });
  return {
      fmt::format("The model needs {}, but no row has a value there. Every row is given the training mean, so "
                  "predictions are worse than their intervals say.",
                  first_few(names, 8))};
}

}  // namespace flockfit::data
