#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

#include "numerics/export.hpp"
#include "numerics/memory.hpp"

namespace flockfit::numerics {

/// A whole number of register tiles in float and in double at every instruction level.
inline constexpr std::size_t panel_height = 48;

/// The most floats and doubles that a vector holds at any instruction level.
inline constexpr std::size_t most_floats = 16;
inline constexpr std::size_t most_doubles = most_floats / 2;

/// The memory that a symmetric matrix, or its Cholesky factor, takes in double.
[[nodiscard]] constexpr double triangle_bytes(std::size_t rows) {
  const auto padded = static_cast<double>(round_up(rows, panel_height));
  return padded * (padded + panel_height) / 2 * sizeof(double);
}

/// Which 48 x 48 blocks of a matrix are stored. A symmetric matrix is stored as its lower triangle.
enum class Shape { full, lower, upper };

/// A matrix cut into panels of 48 rows, each stored column by column: entry (i, j) is
/// `panel(i / 48)[j * 48 + i % 48]`. This is the order in which a product reads both of its operands, so nothing is
/// ever repacked, and a triangle takes half the memory of a square.
template <class Real>
class Panels {
 public:
  Panels() = default;
  Panels(Shape shape, std::size_t rows, std::size_t columns) { reshape(shape, rows, columns); }

  /// Leaves the entries undefined, and keeps the memory if there is enough.
  void reshape(Shape shape, std::size_t rows, std::size_t columns) {
    shape_ = shape;
    rows_ = rows;
    columns_ = columns;
    if (stored() > capacity_) {
      entries_.reset();
      capacity_ = 0;
      const std::size_t size = stored() * sizeof(Real);
      entries_ = {static_cast<Real*>(allocate(size)), Release{size}};
      capacity_ = stored();
    }
    clear_padding();
  }

  void set_zero() { std::fill_n(entries_.get(), stored(), Real{}); }

  void assign_zeros(Shape shape, std::size_t rows, std::size_t columns) {
    reshape(shape, rows, columns);
    set_zero();
  }

  /// All that is stored, padding included.
  [[nodiscard]] std::span<Real> entries() { return {entries_.get(), stored()}; }
  [[nodiscard]] std::span<const Real> entries() const { return {entries_.get(), stored()}; }

  /// Zeroes what a lower triangle's panel holds above the diagonal. Products with vectors read those entries.
  FLOCKFIT_NUMERICS_API void clear_above_diagonal(std::size_t index);

  [[nodiscard]] Shape shape() const { return shape_; }
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t columns() const { return columns_; }
  [[nodiscard]] std::size_t panel_count() const { return round_up(rows_, panel_height) / panel_height; }

  /// The rows of a panel, and the range of columns that it stores.
  [[nodiscard]] std::size_t height(std::size_t index) const {
    return std::min(panel_height, rows_ - index * panel_height);
  }
  [[nodiscard]] std::size_t first_column(std::size_t index) const {
    return shape_ == Shape::upper ? index * panel_height : 0;
  }
  [[nodiscard]] std::size_t end_column(std::size_t index) const {
    return shape_ == Shape::lower ? std::min(columns_, (index + 1) * panel_height) : columns_;
  }

  /// Where column 0 of a panel is, or would be.
  [[nodiscard]] Real* panel(std::size_t index) { return entries_.get() + origin(index); }
  [[nodiscard]] const Real* panel(std::size_t index) const { return entries_.get() + origin(index); }

  [[nodiscard]] Real& operator()(std::size_t row, std::size_t column) {
    return panel(row / panel_height)[column * panel_height + row % panel_height];
  }
  [[nodiscard]] Real operator()(std::size_t row, std::size_t column) const {
    return panel(row / panel_height)[column * panel_height + row % panel_height];
  }

 private:
  struct Release {
    std::size_t bytes;

    void operator()(Real* memory) const { release(memory, bytes); }
  };

  [[nodiscard]] std::size_t entries_before(std::size_t index) const {
    const std::size_t triangle = index * (index + 1) / 2 * panel_height * panel_height;
    const std::size_t rectangle = index * panel_height * round_up(columns_, panel_height);
    if (shape_ == Shape::upper) return rectangle + index * panel_height * panel_height - triangle;
    return shape_ == Shape::lower ? triangle : rectangle;
  }
  [[nodiscard]] std::size_t origin(std::size_t index) const {
    return entries_before(index) - first_column(index) * panel_height;
  }
  [[nodiscard]] std::size_t stored() const { return entries_before(panel_count()); }

  /// Vector code runs past the last row and column to the next multiple of `most_floats`, and must find zeros there.
  FLOCKFIT_NUMERICS_API void clear_padding();

  Shape shape_ = Shape::full;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t capacity_ = 0;
  std::unique_ptr<Real, Release> entries_;
};

}  // namespace flockfit::numerics
