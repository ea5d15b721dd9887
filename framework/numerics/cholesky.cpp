// Row by row: a panel of L is the same panel of A, solved against the panels above it, and then its diagonal block.
// Each entry is finished in registers, and threads need no barrier: a panel waits only for those that it reads.
#include "numerics/cholesky.hpp"

#include <atomic>
#include <cmath>
#include <limits>
#include <optional>
#include <thread>

#include "numerics/block_substitution.hpp"
#include "numerics/fixed_point.hpp"
#include "numerics/rearrange.hpp"

namespace flockfit::numerics {
namespace {

/// A factor's last strip can then be treated like the others.
template <class Real>
void pad_with_identity(Panels<Real>& factor) {
  for (std::size_t row = factor.rows(); row < round_up(factor.rows(), strip_width); ++row) factor(row, row) = 1;
}

/// The Cholesky factor of a strip's own triangle. It eliminates as in L D L', so no step waits for a square root.
template <class Real>
bool factorize_triangle(const Real* entries, Real* triangle) {
  Real work[strip_width][strip_width];
#pragma GCC unroll 8
  for (std::size_t j = 0; j < strip_width; ++j) {
    std::memcpy(work[j], entries + j * panel_height, sizeof work[j]);
  }
  bool positive = true;
#pragma GCC unroll 8
  for (std::size_t k = 0; k < strip_width; ++k) {
    const Real pivot = work[k][k];
    positive &= pivot > 0 && pivot < std::numeric_limits<Real>::infinity();
    const Real reciprocal = 1 / pivot;
    const Real scale = std::sqrt(reciprocal);
#pragma GCC unroll 8
    for (std::size_t j = 0; j < strip_width; ++j) {
      triangle[k * panel_height + j] = j < k ? 0 : work[k][j] * scale;
      if (j <= k) continue;
      const Real multiplier = work[k][j] * reciprocal;
#pragma GCC unroll 8
      for (std::size_t i = j; i < strip_width; ++i) work[j][i] -= multiplier * work[k][i];
    }
  }
  return positive;
}

template <class Real>
bool factorize_diagonal_block(Panels<Real>& matrix, std::size_t index, std::size_t first_column) {
  const Extent extent{matrix.height(index), matrix.height(index), true};
  const std::size_t start = index * panel_height;
  Real* const rows = matrix.panel(index);
  Real* const block = rows + start * panel_height;
  if (index + 1 == matrix.panel_count()) pad_with_identity(matrix);
  const std::size_t from = subtract_early_columns(rows, extent, rows, first_column, start);
  Real triangle[strip_width * panel_height];
  for (std::size_t strip = std::max(from, start) - start; strip < extent.columns; strip += strip_width) {
    const std::size_t column = start + strip;
    Real* const corner = block + strip * panel_height + strip;
    accumulate_strip<Sign::minus>(block, extent, strip, rows, rows, from, column);
    if (!factorize_triangle(corner, triangle)) return false;
    solve_strip(rows, extent.first_row<Real>(strip + strip_width), extent.rows, rows, column, column, triangle);
    for (std::size_t j = 0; j < strip_width; ++j) {
      std::memcpy(corner + j * panel_height, triangle + j * panel_height, strip_width * sizeof(Real));
    }
  }
  matrix.clear_above_diagonal(index);
  return true;
}

/// After `prepare(index)`, that panel's columns before `first_column` are finished, and the others hold the Schur
/// complement. With a `copy`, most products are taken in fixed point.
template <class Real, class Prepare>
bool factorize_from(std::size_t first_column, Panels<Real>& matrix, Loop loop, const Stop& stop, Prepare prepare,
                    FixedPointCopy* copy = nullptr) {
  std::atomic<std::size_t> finished = 0;
  std::atomic<bool> failed = false;
  loop(matrix.panel_count(), [&](std::size_t index) {
    prepare(index);
    for (std::size_t block = 0; block <= index; ++block) {
      // Stopping counts as failing, which releases the panels that wait for this one.
      if (stop && stop()) failed = true;
      // The loop starts panels in order, so the one awaited is already running.
      while (block < index && finished <= block && !failed) std::this_thread::yield();
      if (failed) return;
      if (copy != nullptr) copy->subtract_earlier_blocks(index, block);
      const std::size_t from = copy != nullptr ? std::max(first_column, block * panel_height) : first_column;
      if (block < index) {
        solve_block<Real>(matrix, block, {matrix.panel(index), matrix.height(index), from});
        if (copy != nullptr && !copy->round_block(index, block)) failed = true;
      } else if (factorize_diagonal_block(matrix, index, from)) {
        ++finished;
      } else {
        failed = true;
      }
    }
  });
  return !failed;
}

/// The first columns of the factor of `matrix`, as many as `columns` has.
bool factorize_first_columns(const Panels<double>& matrix, Panels<double>& columns) {
  const std::size_t count = columns.columns();
  Panels<double> corner(Shape::lower, count, count);
  copy_triangle(matrix, 0, count, corner);
  if (!factorize(corner)) return false;
  for (std::size_t index = 0; index < columns.panel_count(); ++index) {
    std::copy_n(matrix.panel(index), count * panel_height, columns.panel(index));
  }
  solve_rows(corner, columns);
  for (std::size_t j = 0; j < count; ++j) std::copy_n(&corner(0, j), count, &columns(0, j));
  return true;
}

/// Rounds a panel of the factor's `first` columns, and of what they leave of the matrix.
void round_panel(const Panels<double>& matrix, const Panels<double>& first, std::size_t index, float* rounded) {
  for (std::size_t column = 0; column < matrix.end_column(index); column += strip_width) {
    const bool finished = column < first.columns();
    for_each_run<double>(0, matrix.height(index), [&](auto vectors, std::size_t row) {
      const std::size_t offset = column * panel_height + row;
      Tile<double, vectors> tile((finished ? first : matrix).panel(index) + offset);
      if (!finished && first.columns() > 0) {
        tile.template accumulate<Sign::minus>(
            first.panel(index) + row, first.panel(column / panel_height) + column % panel_height, first.columns());
      }
      tile.save_rounded(rounded + offset);
    });
  }
}

}  // namespace

bool factorize(Panels<double>& matrix, Loop loop, const Stop& stop) {
  return factorize_from(0, matrix, loop, stop, [](std::size_t) {});
}

bool RoundedFactor::factorize(const Panels<double>& matrix, Rounding rounding, Loop loop) {
  Panels<double> first(Shape::full, matrix.rows(), rounding.begins_in_double ? columns_in_double : 0);
  if (rounding.begins_in_double && !factorize_first_columns(matrix, first)) return false;
  factor_.reshape(Shape::lower, matrix.rows(), matrix.rows());
  std::optional<FixedPointCopy> copy;
  if (rounding.in_fixed_point && has_integer_products) copy.emplace(factor_, first.columns(), pairs_);
  const auto prepare = [&](std::size_t index) { round_panel(matrix, first, index, factor_.panel(index)); };
  return factorize_from(first.columns(), factor_, loop, {}, prepare, copy ? &*copy : nullptr);
}

void copy_trailing_factor(const Panels<double>& factor, std::size_t size, Panels<double>& trailing) {
  trailing.assign_zeros(Shape::lower, size, size);
  copy_triangle(factor, factor.rows() - size, size, trailing);
  pad_with_identity(trailing);
}

}  // namespace flockfit::numerics
