// Row by row: a panel of L is the same panel of A, solved against the panels above it, and then its diagonal block.
// Each entry is finished in registers, and threads need no barrier: a panel waits only for those that it reads.
#include "numerics/cholesky.hpp"

#include <atomic>
#include <cmath>
#include <limits>
#include <optional>
#include <thread>

#include "numerics/fixed_point.hpp"
#include "numerics/rearrange.hpp"
#include "numerics/tile.hpp"

namespace flockfit::numerics {
namespace {

/// Subtracts most of what columns [from, start) contribute to the block at column `start`, and returns where it
/// stopped. The last stretch is left to the caller, who needs the tiles in registers anyway.
template <class Real>
std::size_t subtract_early_columns(Real* rows, Extent extent, const Real* factor, std::size_t from, std::size_t start) {
  if (from >= start) return from;
  const std::size_t stop = start - (start - from) % product_depth;
  accumulate_block<Sign::minus>(rows + start * panel_height, extent, rows, factor, from, stop);
  return stop;
}

/// Finishes rows [first_row, end_row) of a strip, given the panel of the factor that holds the strip's triangle.
template <class Real>
void solve_strip(Real* rows, std::size_t first_row, std::size_t end_row, const Real* factor, std::size_t from,
                 std::size_t column, const Real* triangle) {
  for_each_run<Real>(first_row, end_row, [&](auto vectors, std::size_t row) {
    Real* const entries = rows + column * panel_height + row;
    Tile<Real, vectors> tile(entries);
    tile.template accumulate<Sign::minus>(rows + from * panel_height + row,
                                          factor + from * panel_height + column % panel_height, column - from);
    tile.solve(triangle);
    tile.save(entries);
  });
}

/// A panel whose columns before `first_column` are not read: they are zeros, or have been eliminated.
template <class Real>
struct PanelRows {
  Real* entries;
  std::size_t height;
  std::size_t first_column;
};

template <class Real>
PanelRows<Real> rows_in(Panels<Real>& matrix, std::size_t index) {
  return {matrix.panel(index), matrix.height(index), matrix.first_column(index)};
}

/// Forward substitution of `rows` through one panel of the factor.
template <class Real>
void solve_block(const Panels<Real>& factor, std::size_t block, PanelRows<Real> rows) {
  const Extent extent{rows.height, factor.height(block)};
  const Real* const pivots = factor.panel(block);
  const std::size_t start = block * panel_height;
  const std::size_t from = subtract_early_columns(rows.entries, extent, pivots, rows.first_column, start);
  for (std::size_t strip = std::max(from, start) - start; strip < extent.columns; strip += strip_width) {
    const std::size_t column = start + strip;
    solve_strip(rows.entries, 0, extent.rows, pivots, from, column, pivots + column * panel_height + strip);
  }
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
  // An identity in the padding lets the last strip be treated like the others.
  for (std::size_t row = extent.rows; row < round_up(extent.rows, strip_width); ++row) {
    block[row * panel_height + row] = 1;
  }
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

void solve_panel(const Panels<double>& factor, PanelRows<double> rows) {
  for (std::size_t block = rows.first_column / panel_height; block < factor.panel_count(); ++block) {
    solve_block(factor, block, rows);
  }
}

/// Makes `rows` the panel of L'^-1 whose diagonal block begins at their first column.
void invert_panel(const Panels<double>& factor, PanelRows<double> rows) {
  double* const block = rows.entries + rows.first_column * panel_height;
  std::fill(block, rows.entries + factor.rows() * panel_height, 0.0);
  for (std::size_t row = 0; row < rows.height; ++row) block[row * panel_height + row] = 1;
  solve_panel(factor, rows);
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
        if (copy != nullptr) copy->round_block(index, block);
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

void solve_rows(const Panels<double>& factor, Panels<double>& rows, Loop loop) {
  loop(rows.panel_count(), [&](std::size_t index) { solve_panel(factor, rows_in(rows, index)); });
}

void solve_rows_transposed(const Panels<double>& factor, Panels<double>& rows) {
  const std::size_t size = factor.rows();
  for (std::size_t index = 0; index < rows.panel_count(); ++index) {
    for (std::size_t end = round_up(size, strip_width); end > 0; end -= strip_width) {
      const std::size_t column = end - strip_width;
      const auto in_factor = [&](std::size_t row) {
        return factor.panel(row / panel_height) + column * panel_height + row % panel_height;
      };
      for_each_run<double>(0, rows.height(index), [&](auto vectors, std::size_t row) {
        double* const entries = rows.panel(index) + row;
        Tile<double, vectors> tile(entries + column * panel_height);
        for (std::size_t solved = end, next = 0; solved < size; solved = next) {
          next = std::min(size, round_up(solved + 1, panel_height));
          tile.subtract_untransposed(entries + solved * panel_height, in_factor(solved), next - solved);
        }
        tile.solve_transposed(in_factor(column));
        tile.save(entries + column * panel_height);
      });
    }
  }
}

void invert_factor(const Panels<double>& factor, Panels<double>& inverse, Loop loop) {
  inverse.reshape(Shape::upper, factor.rows(), factor.rows());
  loop(inverse.panel_count(), [&](std::size_t index) { invert_panel(factor, rows_in(inverse, index)); });
}

void invert_diagonal(const Panels<double>& factor, std::span<double> diagonal, Loop loop) {
  const std::size_t size = factor.rows();
  const std::size_t first = size - diagonal.size();
  loop(factor.panel_count() - first / panel_height, [&](std::size_t step) {
    const std::size_t index = first / panel_height + step;
    const std::size_t start = index * panel_height;
    Panels<double> scratch(Shape::full, factor.height(index), size);
    invert_panel(factor, {scratch.panel(0), factor.height(index), start});
    Vector<double> sums[panel_height / lanes<double>] = {};
    for (std::size_t column = start; column < size; ++column) {
      for (std::size_t v = 0; v < std::size(sums); ++v) {
        const Vector<double> entries = load(scratch.panel(0) + column * panel_height + v * lanes<double>);
        sums[v] += entries * entries;
      }
    }
    for (std::size_t row = std::max(first, start); row < start + factor.height(index); ++row) {
      diagonal[row - first] = sums[(row - start) / lanes<double>][row % lanes<double>];
    }
  });
}

}  // namespace flockfit::numerics
