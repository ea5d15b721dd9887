#include "solve/bound_kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace flockfit::solve {

BoundKernel::BoundKernel(const host::Kernel& kernel, const KernelValues& values) : kernel_(kernel), values_(values) {
  for (const std::vector<double>& value : values) pointers_.push_back(value.data());
}

Vector BoundKernel::diagonal(const flockfit_rows& rows) const {
  constexpr std::size_t side = 8;
  Vector entries(rows.count);
  Eigen::Matrix<double, side, side> tile;
  for (std::size_t first = 0; first < rows.count; first += side) {
    const flockfit_rows block = slice(rows, first, std::min(side, rows.count - first));
    fill(block, block, tile.data(), side);
    entries.segment(first, block.count) = tile.diagonal().head(block.count);
  }
  return entries;
}

Vector BoundKernel::contract(const flockfit_rows& a, const flockfit_rows& b, const double* weights,
                             std::size_t stride) const {
  std::size_t count = 0;
  for (const std::vector<double>& value : values_) count += value.size();
  Vector sums = Vector::Zero(count);
  std::vector<double*> starts;
  double* next = sums.data();
  for (const std::vector<double>& value : values_) starts.push_back(std::exchange(next, next + value.size()));
  kernel_.contract(values(), a, b, weights, stride, starts.data());
  return sums;
}

bool BoundKernel::prefers_primal(std::size_t rows, std::size_t columns) const {
  return kernel_.has_feature_map() && kernel_.mapped_dimensions(values(), columns) <= rows / 2;
}

Matrix BoundKernel::map(const flockfit_rows& rows) const {
  Matrix mapped(rows.count, kernel_.mapped_dimensions(values(), rows.columns));
  kernel_.map(values(), rows, mapped.data(), rows.count);
  return mapped;
}

void BoundKernel::require_numbers(const flockfit_rows& a, const flockfit_rows& b) const {
  if (!cells_of(a).allFinite() || !cells_of(b).allFinite()) return;
  bool found = false;
  Vector column(a.count);
  for (std::size_t j = 0; j < b.count; ++j) {
    fill(a, slice(b, j, 1), column.data(), a.count);
    if (column.array().isInf().any()) return;
    found = found || column.hasNaN();
  }
  if (!found) return;
  std::string reason = "it returned NaN";
  for (std::size_t k = 0; k < values_.size(); ++k) {
    reason +=
        fmt::format("{} {} = {}", k == 0 ? " with" : ",", kernel_.parameters()[k].name, fmt::join(values_[k], " "));
  }
  host::raise(kernel_.configured(), FLOCKFIT_FAILED, reason);
}

}  // namespace flockfit::solve
