#pragma once

#include <span>

#include "data/schema.hpp"

namespace flockfit::data {

/// Turns the cells of a column into a feature's columns of the samples.
class FeatureEncoder {
 public:
  /// Throws InputError if the column is of another kind than in training.
  FeatureEncoder(const Feature& feature, const Column& column, const Table& table);

  /// Writes to row `sample`, from column `first` on. A level that training did not see is missing, as NaN is.
  void write(double cell, Matrix& x, std::size_t sample, std::size_t first) const;

  /// Adds a warning if any of these cells holds a level that training did not see.
  void warn_of_unseen(std::span<const double> cells, Notes& warnings) const;

 private:
  const Feature* feature_;
  const Column* column_;
  /// For each of the column's levels its place among the feature's, or their number if it has none.
  Indices places_;
};

/// These rows of the table, with the columns matched by name.
[[nodiscard]] Matrix encode_rows(const std::vector<Feature>& features, const Table& table, const Indices& rows,
                                 Notes& warnings);

[[nodiscard]] inline bool has_levels(const Column& column) {
  return column.type == ColumnType::category || column.type == ColumnType::text;
}

/// Throws InputError if the table lacks a column that training had. A name that is a number is no position here.
[[nodiscard]] const Column& trained_column(const Table& table, const std::string& name);

}  // namespace flockfit::data
