// Triangular solves with many right-hand sides, and the inverses that they give.
#include "numerics/block_substitution.hpp"
#include "numerics/cholesky.hpp"

namespace flockfit::numerics {
namespace {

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

}  // namespace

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
