// Forward substitution of a panel's rows, which both computes a Cholesky factor and solves with one.
#pragma once

#include "numerics/tile.hpp"

namespace flockfit::numerics {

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

}  // namespace flockfit::numerics
