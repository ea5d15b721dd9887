#include "io/prepare/feature_matrix.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/no_value.hpp"
#include "data/samples.hpp"
#include "data/series/layout.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

// For each of the column's levels, its position among the levels that training saw, or NaN.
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

std::vector<double> written_cells(const Column& column, const Feature& feature, const Table& table, const Indices& rows,
                                  Notes& warnings) {
  std::vector<double> cells = picked(column.values, rows);
  if (has_levels(column) == feature.levels.empty() && !std::ranges::all_of(cells, is_nan)) {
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
    warnings.push_back(fmt::format("'{}' has categories that the model has not learned, such as {}. They count as {}.",
                                   column.name, quote(*unseen), feature.empty_is_zero ? "empty" : "missing"));
  }
  return cells;
}

std::vector<double> cells_in(const Column& column, const Feature& feature, const Table& table, const Indices& rows,
                             Notes& warnings) {
  std::vector<double> cells = written_cells(column, feature, table, rows, warnings);
  if (feature.empty_is_zero) std::ranges::replace_if(cells, is_nan, 0.0);
  return cells;
}

/// `trained_column` in constant time, for a caller that looks up every feature of a wide table.
class ColumnIndex {
 public:
  explicit ColumnIndex(const Table& table) : table_(table) {}

  const Column& operator[](const std::string& name) {
    // New data usually has the features in their order, and then needs no index.
    if (next_ < table_.columns.size() && table_.columns[next_].name == name) return table_.columns[next_++];
    if (by_name_.empty()) {
      for (const Column& column : table_.columns) by_name_.emplace(column.name, &column);
    }
    if (const auto exact = by_name_.find(name); exact != by_name_.end()) return *exact->second;
    if (by_key_.empty()) {
      for (const Column& column : table_.columns) by_key_.emplace(name_key(column.name), &column);
    }
    const auto found = by_key_.find(name_key(name));
    return found != by_key_.end() ? *found->second : trained_column(table_, name);
  }

 private:
  const Table& table_;
  std::size_t next_ = 0;
  std::unordered_map<std::string_view, const Column*> by_name_;
  std::unordered_map<std::string, const Column*> by_key_;
};

}  // namespace

const Column& trained_column(const Table& table, const std::string& name) {
  if (const Column* column = table.find(name)) return *column;
  throw InputError("{} has no column '{}', which the model needs. {}", table.path.string(), name,
                   suggest(name, names_of_all(table.columns)));
}

std::vector<double> feature_cells(const Feature& feature, const Table& table, const Indices& rows, Notes& warnings) {
  return cells_in(trained_column(table, feature.name), feature, table, rows, warnings);
}

Matrix feature_matrix(const std::vector<Feature>& features, const Table& table, const Indices& rows, Notes& warnings) {
  Matrix x(rows.size(), column_features(features).size());
  ColumnIndex index(table);
  std::size_t first = 0;
  for (const Feature& feature : features) {
    write_feature(feature, cells_in(index[feature.name], feature, table, rows, warnings), x, first);
    first += feature.columns();
  }
  return x;
}

EmptyColumnWatch::EmptyColumnWatch(const Schema& schema) {
  const auto watch = [&](const Feature& feature) {
    if (!feature.empty_is_zero) empty_.push_back(feature.name);
  };
  if (schema.is_series()) {
    for (const Covariate& covariate : schema.series->covariates) watch(covariate.column);
  } else {
    std::ranges::for_each(schema.features, watch);
  }
}

void EmptyColumnWatch::look_at(const Table& piece) {
  has_rows_ = has_rows_ || piece.rows() > 0;
  if (empty_.empty()) return;
  ColumnIndex index(piece);
  std::erase_if(empty_, [&](const std::string& name) { return !std::ranges::all_of(index[name].values, is_nan); });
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
