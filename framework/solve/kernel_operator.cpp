#include "solve/kernel_operator.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <vector>

#include "numerics/products.hpp"
#include "numerics/rearrange.hpp"

namespace flockfit::solve {
namespace {

using numerics::panel_height;

/// A tile of this width is used while it is still in the first-level cache.
constexpr std::size_t tile_width = 96;

std::size_t panel_count(const flockfit_rows& rows) {
  return (rows.count + panel_height - 1) / panel_height;
}

flockfit_rows panel_rows(const flockfit_rows& rows, std::size_t index) {
  return slice(rows, index * panel_height, std::min(panel_height, rows.count - index * panel_height));
}

/// Writes `count` columns of a panel to `tile`, starting at column `first`.
void fill(const KernelOperator& matrix, std::size_t index, std::size_t first, std::size_t count, double* tile) {
  const BoundKernel& kernel = matrix.kernel;
  const flockfit_rows own = panel_rows(matrix.rows, index);
  if (matrix.distances == nullptr) return kernel.fill(own, slice(matrix.columns, first, count), tile, panel_height);
  const double* const known = matrix.distances->panel(index) + first * panel_height;
  if (own.count == panel_height) {
    return kernel.plugin().fill_from_distances(kernel.values(), known, count * panel_height, tile);
  }
  // The rows of a short panel are packed together, so that the kernel spends nothing on its padding.
  alignas(64) double packed[tile_width * panel_height + numerics::most_doubles];
  for (std::size_t done = 0; done < count; done += tile_width) {
    const std::size_t width = std::min(tile_width, count - done);
    numerics::copy_columns(known + done * panel_height, panel_height, packed, own.count, own.count, width);
    kernel.plugin().fill_from_distances(kernel.values(), packed, own.count * width, packed);
    numerics::copy_columns(packed, own.count, tile + done * panel_height, panel_height, own.count, width);
  }
}

/// K x for one panel's rows, which run down the tile as stored distances do.
Matrix times_by_panel(const KernelOperator& matrix, std::size_t index, const Matrix& x) {
  const std::size_t height = panel_rows(matrix.rows, index).count;
  const std::size_t columns = matrix.columns.count;
  alignas(64) double tile[tile_width * panel_height];
  if (height < panel_height) std::fill_n(tile, std::min(tile_width, columns) * panel_height, 0.0);
  Matrix sums = Matrix::Zero(panel_height, x.cols());
  for (std::size_t first = 0; first < columns; first += tile_width) {
    const std::size_t count = std::min(tile_width, columns - first);
    fill(matrix, index, first, count, tile);
    for (Eigen::Index j = 0; j < x.cols(); ++j) {
      numerics::add_panel_product(tile, span_of(x, j).subspan(first, count), &sums(0, j));
    }
  }
  return sums.topRows(height);
}

/// The same for a block of `tile_width` rows. The columns run down the tile, so even a single row fills whole vectors.
Matrix times_by_row(const KernelOperator& matrix, std::size_t index, const Matrix& x) {
  constexpr std::size_t longest_slice = 384;
  struct alignas(64) Tile {
    double entries[longest_slice * tile_width];
  };
  thread_local const auto tile = std::make_unique_for_overwrite<Tile>();
  // The points that the kernel is given at a time should stay in the second-level cache.
  constexpr std::size_t most_numbers = 1 << 15;
  const std::size_t fitting = most_numbers / std::max<std::size_t>(matrix.columns.columns, 1);
  const std::size_t length = std::clamp(fitting / panel_height * panel_height, panel_height, longest_slice);
  const std::size_t top = index * tile_width;
  const flockfit_rows own = slice(matrix.rows, top, std::min(tile_width, matrix.rows.count - top));
  Matrix sums = Matrix::Zero(own.count, x.cols());
  for (std::size_t first = 0; first < matrix.columns.count; first += length) {
    const std::size_t count = std::min(length, matrix.columns.count - first);
    matrix.kernel.fill(slice(matrix.columns, first, count), own, tile->entries, length);
    for (Eigen::Index row = 0; row < sums.rows(); ++row) {
      for (Eigen::Index j = 0; j < x.cols(); ++j) {
        sums(row, j) += numerics::dot({tile->entries + row * length, count}, span_of(x, j).subspan(first, count));
      }
    }
  }
  return sums;
}

}  // namespace

void KernelOperator::store(Shape shape, Panels& matrix, const numerics::Stop& stop) const {
  matrix.reshape(shape, rows.count, columns.count);
  loop_for(rows.count)(matrix.panel_count(), [&](std::size_t step) {
    const std::size_t index = matrix.panel_count() - 1 - step;
    if (!stop || !stop()) fill(*this, index, 0, matrix.end_column(index), matrix.panel(index));
  });
}

void KernelOperator::store_system(const Vector& ridge, Panels& system, const numerics::Stop& stop) const {
  store(Shape::lower, system, stop);
  for (std::size_t i = 0; i < rows.count; ++i) system(i, i) += ridge[i];
}

Matrix KernelOperator::times(const Matrix& x) const {
  // With many columns in x, as for many classes, a dot product for each is slower than a product of panels.
  constexpr Eigen::Index most_dot_products = 4;
  const bool by_row = distances == nullptr && x.cols() <= most_dot_products;
  const std::size_t height = by_row ? tile_width : panel_height;
  if (by_row && rows.count <= height) return times_by_row(*this, 0, x);
  Matrix product(rows.count, x.cols());
  loop_for(rows.count)((rows.count + height - 1) / height, [&](std::size_t index) {
    const Matrix part = by_row ? times_by_row(*this, index, x) : times_by_panel(*this, index, x);
    product.middleRows(index * height, part.rows()) = part;
  });
  return product;
}

Vector KernelOperator::contract(const Panels& weights) const {
  std::vector<Vector> sums(weights.panel_count());
  loop_for(rows.count)(sums.size(), [&](std::size_t step) {
    const std::size_t index = sums.size() - 1 - step;
    sums[step] = kernel.contract(panel_rows(rows, index), slice(columns, 0, weights.end_column(index)),
                                 weights.panel(index), panel_height);
  });
  for (std::size_t step = 1; step < sums.size(); ++step) sums.front() += sums[step];
  return sums.front();
}

// The squared distance is K(x, x) - 2 K(x, z) + K(z, z), so the nearest z has the largest K(x, z) - K(z, z) / 2.
Indices KernelOperator::nearest_columns(std::size_t count) const {
  const Vector diagonal = kernel.diagonal(columns);
  Indices nearest(rows.count * count);
  loop_for(rows.count)(panel_count(rows), [&](std::size_t index) {
    const std::size_t height = panel_rows(rows, index).count;
    std::size_t* const chosen = nearest.data() + index * panel_height * count;
    // Entry rank * height + i is the closeness to row i of its column of that rank.
    std::vector<double> best(count * height, -std::numeric_limits<double>::infinity());
    const double* const worst = best.data() + (count - 1) * height;
    alignas(64) double tile[tile_width * panel_height];
    for (std::size_t column = 0; column < columns.count; ++column) {
      if (column % tile_width == 0) fill(*this, index, column, std::min(tile_width, columns.count - column), tile);
      const double* const entries = tile + column % tile_width * panel_height;
      const double half_diagonal = diagonal[column] / 2;
      for (std::size_t i = 0; i < height; ++i) {
        const double closeness = entries[i] - half_diagonal;
        if (!(closeness > worst[i])) continue;
        std::size_t rank = count - 1;
        for (; rank > 0 && closeness > best[(rank - 1) * height + i]; --rank) {
          best[rank * height + i] = best[(rank - 1) * height + i];
          chosen[i * count + rank] = chosen[i * count + rank - 1];
        }
        best[rank * height + i] = closeness;
        chosen[i * count + rank] = column;
      }
    }
  });
  return nearest;
}

}  // namespace flockfit::solve
