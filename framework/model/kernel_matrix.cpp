#include "model/kernel_matrix.hpp"

#include "base/parallel.hpp"
#include "numerics/products.hpp"

namespace flockfit::model {

using numerics::panel_height;
using numerics::Panels;
using numerics::Shape;

numerics::Loop loop_for(std::size_t rows) {
  return rows > 5 * panel_height ? parallel_for : numerics::in_turn;
}

std::size_t KernelMatrix::panel_count() const {
  return (rows.count + panel_height - 1) / panel_height;
}

flockfit_rows KernelMatrix::panel_rows(std::size_t index) const {
  return slice(rows, index * panel_height, std::min(panel_height, rows.count - index * panel_height));
}

void KernelMatrix::fill(std::size_t index, std::size_t from, std::size_t to, double* tile) const {
  const flockfit_rows own = panel_rows(index);
  if (distances == nullptr) {
    kernel.fill(own, slice(columns, from, to - from), tile, panel_height);
    return;
  }
  const double* const known = distances->panel(index) + from * panel_height;
  if (own.count == panel_height) {
    kernel.plugin().fill_from_distances(kernel.values(), known, (to - from) * panel_height, tile);
    return;
  }
  // The rows of a short panel are packed together, so that the kernel spends nothing on its padding.
  using Block = Eigen::Stride<panel_height, 1>;
  Matrix packed = Eigen::Map<const Matrix, 0, Block>(known, own.count, to - from);
  kernel.plugin().fill_from_distances(kernel.values(), packed.data(), packed.size(), packed.data());
  Eigen::Map<Matrix, 0, Block>(tile, own.count, to - from) = packed;
}

void KernelMatrix::store(Shape shape, Panels<double>& matrix) const {
  matrix.reshape(shape, rows.count, columns.count);
  loop_for(rows.count)(panel_count(), [&](std::size_t step) {
    const std::size_t index = panel_count() - 1 - step;
    fill(index, 0, matrix.end_column(index), matrix.panel(index));
  });
}

void KernelMatrix::store_system(const Vector& ridge, Panels<double>& system) const {
  store(Shape::lower, system);
  for (std::size_t i = 0; i < rows.count; ++i) system(i, i) += ridge[i];
}

Vector KernelMatrix::times(const Vector& x) const {
  // A tile of this width is used while it is still in the first-level cache.
  constexpr std::size_t width = 96;
  Vector product(rows.count);
  loop_for(rows.count)(panel_count(), [&](std::size_t index) {
    const std::size_t height = panel_rows(index).count;
    alignas(64) double tile[width * panel_height];
    if (height < panel_height) std::fill_n(tile, std::min(width, columns.count) * panel_height, 0.0);
    double sums[panel_height] = {};
    for (std::size_t from = 0; from < columns.count; from += width) {
      const std::size_t count = std::min(width, columns.count - from);
      fill(index, from, from + count, tile);
      numerics::add_panel_product(tile, span_of(x).subspan(from, count), sums);
    }
    std::copy_n(sums, height, product.data() + index * panel_height);
  });
  return product;
}

Vector KernelMatrix::contract(const Panels<double>& weights) const {
  std::vector<Vector> sums(panel_count());
  loop_for(rows.count)(panel_count(), [&](std::size_t step) {
    const std::size_t index = panel_count() - 1 - step;
    sums[step] = kernel.contract(panel_rows(index), slice(columns, 0, weights.end_column(index)), weights.panel(index),
                                 panel_height);
  });
  for (std::size_t step = 1; step < sums.size(); ++step) sums.front() += sums[step];
  return sums.front();
}

}  // namespace flockfit::model
