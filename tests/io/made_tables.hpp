// Tables made in memory, without a file.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "io/prepare/prepare.hpp"

namespace flockfit::testing {

inline constexpr double day = 86400;
/// 2018-01-01.
inline constexpr double a_monday = 17532 * day;

inline data::Column made_column(const std::string& name, std::size_t rows, const std::function<double(double)>& cell,
                                data::ColumnType type = data::ColumnType::number) {
  data::Column column{.name = name, .type = type};
  for (std::size_t row = 0; row < rows; ++row) column.values.push_back(cell(static_cast<double>(row)));
  return column;
}

inline data::Column noise_column(const std::string& name, std::size_t rows, std::uint64_t seed = 0) {
  Random random(seed, name);
  return made_column(name, rows, [&](double) { return random.uniform(); });
}

inline data::Column date_column(std::size_t rows, double spacing = day) {
  return made_column(
      "date", rows, [&](double row) { return a_monday + row * spacing; }, data::ColumnType::time);
}

inline data::Tables tables_of(std::vector<data::Column> columns) {
  return {{.path = "made.csv", .columns = std::move(columns)}};
}

inline data::Tables with_rows(data::Tables tables, const Indices& rows) {
  for (data::Column& column : tables.main.columns) column.values = data::picked(column.values, rows);
  return tables;
}

inline std::vector<data::Dataset> forms_of(const data::Tables& tables, const data::DatasetSpec& spec = {}) {
  return data::prepare(tables, spec, data::target_names(tables, spec).front());
}

inline data::Dataset dataset_of(const data::Tables& tables, const data::DatasetSpec& spec = {}) {
  return forms_of(tables, spec).front();
}

inline std::string names_in(const data::Schema& schema) {
  std::vector<std::string> names;
  names.reserve(schema.features.size());
  for (const data::Feature& feature : schema.features) names.push_back(feature.name);
  return join(names, ", ");
}

inline std::string said(const Notes& notes) {
  return join(notes, " ");
}

/// NaN equals NaN.
inline bool same_cells(const Matrix& a, const Matrix& b) {
  return a.rows() == b.rows() && a.cols() == b.cols() &&
         (a.array() == b.array() || (a.array().isNaN() && b.array().isNaN())).all();
}

}  // namespace flockfit::testing
