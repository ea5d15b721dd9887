// The inner loop of every O(n^2) operation: one pass along a panel.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "numerics/panels.hpp"
#include "numerics/simd.hpp"

namespace flockfit::numerics {

/// A copy of a vector in the matrix's precision, with zeros up to a whole panel.
template <class Real>
class Padded {
 public:
  explicit Padded(std::size_t size) : blocks_(round_up(size, panel_height) / panel_height) {}
  explicit Padded(std::span<const double> values) : Padded(values.size()) {
    std::copy(values.begin(), values.end(), data());
  }

  [[nodiscard]] Real* data() { return reinterpret_cast<Real*>(blocks_.data()); }
  void copy_to(std::span<double> values) { std::copy_n(data(), values.size(), values.begin()); }

 private:
  struct alignas(vector_bytes) Block {
    Real entries[panel_height];
  };
  std::vector<Block> blocks_;
};

/// What a sweep computes, for the panel P: `row_sums += P per_column`, `column_sums += P' per_row`, or both.
enum class Sums { rows, columns, both };

template <class Real>
struct SweepVectors {
  const Real* per_column = nullptr;
  Real* row_sums = nullptr;
  const Real* per_row = nullptr;
  Real* column_sums = nullptr;
};

template <Sums sums, std::size_t Vectors, class Real>
void sweep_run(const Real* panel, std::size_t row, std::size_t from, std::size_t to, SweepVectors<Real> vectors) {
  // Even and odd columns are summed apart, which halves the chains of dependent additions.
  Vector<Real> totals[2][Vectors] = {};
  Vector<Real> weights[Vectors] = {};
  if constexpr (sums != Sums::rows) std::memcpy(weights, vectors.per_row + row, sizeof weights);
  for (std::size_t column = from; column < to; column += lanes<Real>) {
    const Vector<Real> products = sums_of_lanes<Real>([&](std::size_t j) FLOCKFIT_INLINE {
      Vector<Real> product = {};
#pragma GCC unroll 6
      for (std::size_t v = 0; v < Vectors; ++v) {
        const Vector<Real> entries = load(panel + (column + j) * panel_height + row + v * lanes<Real>);
        if constexpr (sums != Sums::columns) totals[j % 2][v] += entries * vectors.per_column[column + j];
        if constexpr (sums != Sums::rows) product += entries * weights[v];
      }
      return product;
    });
    if constexpr (sums != Sums::rows)
      store(vectors.column_sums + column, load(vectors.column_sums + column) + products);
  }
  if constexpr (sums != Sums::columns) {
#pragma GCC unroll 6
    for (std::size_t v = 0; v < Vectors; ++v) {
      Real* const total = vectors.row_sums + row + v * lanes<Real>;
      store(total, load(total) + totals[0][v] + totals[1][v]);
    }
  }
}

/// Sweeps columns [from, to) of a panel with `height` rows. `from` is a multiple of 16.
template <Sums sums, class Real>
void sweep(const Real* panel, std::size_t height, std::size_t from, std::size_t to, SweepVectors<Real> vectors) {
  std::size_t row = 0;
  if constexpr (6 * lanes<Real> <= panel_height) {
    for (; row + 6 * lanes<Real> <= height; row += 6 * lanes<Real>) sweep_run<sums, 6>(panel, row, from, to, vectors);
  }
  for_each_run<Real>(row, height,
                     [&](auto count, std::size_t first) { sweep_run<sums, count>(panel, first, from, to, vectors); });
}

}  // namespace flockfit::numerics
