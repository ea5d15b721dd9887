#pragma once

#include "data/schema.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

[[nodiscard]] inline bool has_levels(const Column& column) {
  return column.type == ColumnType::category || column.type == ColumnType::text;
}

/// Finds a training column by name, never by position. Throws InputError if the table lacks it.
[[nodiscard]] const Column& trained_column(const Table& table, const std::string& name);

/// The feature's cell in each of these rows: a number, or a position among the feature's own levels. A level that
/// training did not see is missing, with a warning.
[[nodiscard]] std::vector<double> feature_cells(const Feature& feature, const Table& table, const Indices& rows,
                                                Notes& warnings);

/// The design matrix of these rows, with categories one-hot coded. Columns are matched by name.
[[nodiscard]] Matrix feature_matrix(const std::vector<Feature>& features, const Table& table, const Indices& rows,
                                    Notes& warnings);

/// Finds the columns that a model needs and that have no value in any piece of a table.
class EmptyColumnWatch {
 public:
  /// For a series it watches the covariates, and otherwise the features.
  explicit EmptyColumnWatch(const Schema& schema);

  void look_at(const Table& piece);

  /// One warning that names them, or none.
  [[nodiscard]] Notes warnings() const;

 private:
  std::vector<std::string> empty_;
  bool has_rows_ = false;
};

}  // namespace flockfit::data
