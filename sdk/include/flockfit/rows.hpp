// The blocks of numbers that a kernel reads and writes. All are views of the host's memory.
#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <cstddef>

namespace flockfit::sdk {

/// One sample.
struct Row {
  const double* values;
  std::size_t columns;
  std::size_t stride;

  [[nodiscard]] std::size_t size() const { return columns; }
  [[nodiscard]] double operator[](std::size_t column) const { return values[column * stride]; }
};

/// `count` samples of `columns` numbers each, stored a column at a time.
struct Rows : flockfit_rows {
  [[nodiscard]] Row operator[](std::size_t row) const { return {values + row, columns, stride}; }
  [[nodiscard]] const double* column(std::size_t index) const { return values + index * stride; }

  /// At most `most` rows, from `first` on.
  [[nodiscard]] Rows slice(std::size_t first, std::size_t most) const {
    return {{sizeof(flockfit_rows), values + first, std::min(most, count - first), columns, stride}};
  }
};

/// A matrix that is stored a column at a time.
template <class Number>
struct Grid {
  Number* values;
  std::size_t stride;

  [[nodiscard]] Number* column(std::size_t j) const { return values + j * stride; }
  [[nodiscard]] Number& operator()(std::size_t i, std::size_t j) const { return column(j)[i]; }
  [[nodiscard]] Grid from_column(std::size_t j) const { return {column(j), stride}; }
};

/// Entry (i, j) belongs to row i of one block and row j of another.
using Tile = Grid<double>;
using Weights = Grid<const double>;

/// `values[k][0]` is the k-th parameter. With FLOCKFIT_PER_FEATURE, `values[k][j]` is its value for column j.
using Values = const double* const*;

/// Derivatives, laid out like the values.
using Sums = double* const*;

}  // namespace flockfit::sdk
