// The inner loop of every O(n^2) operation: one pass along a panel.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "numerics/panels.hpp"
#include "numerics/simd.hpp"

namespace flockfit::numerics {

/// A copy of a vector in the matrix's precision, with zeros up to a whole panel.
template <class Real>
class Padded {
 public:
  explicit Padded(std::size_t size) : memory_(round_up(size, panel_height) + lanes<Real>) {
    // Aligned by hand, since an aligned allocation costs as much as a small solve.
    void* start = memory_.data();
    std::size_t bytes = memory_.size() * sizeof(Real);
    entries_ = static_cast<Real*>(std::align(vector_bytes, bytes - vector_bytes, start, bytes));
  }
  explicit Padded(std::span<const double> values) : Padded(values.size()) {
    convert(values.data(), values.size(), entries_);
  }
  Padded(const Padded&) = delete;
  Padded& operator=(const Padded&) = delete;

  [[nodiscard]] Real* data() { return entries_; }
  void copy_to(std::span<double> values, double sign = 1) { convert(entries_, values.size(), values.data(), sign); }

 private:
  template <class From, class To>
  static void convert(const From* from, std::size_t count, To* to, To sign = 1) {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) to[i] = sign * static_cast<To>(from[i]);
  }

  std::vector<Real> memory_;
  Real* entries_;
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

/// Like `for_each_run`, but with runs of six vectors where they fit.
template <class Real, class Work>
FLOCKFIT_INLINE inline void for_each_long_run(std::size_t height, const Work& work) {
  std::size_t row = 0;
  if constexpr (6 * lanes<Real> <= panel_height) {
    for (; row + 5 * lanes<Real> < height; row += 6 * lanes<Real>) work(std::integral_constant<std::size_t, 6>(), row);
  }
  for_each_run<Real>(row, height, work);
}

template <Sums sums, std::size_t Vectors, class Real, class Stored>
void sweep_run(const Stored* panel, std::size_t row, std::size_t from, std::size_t to, SweepVectors<Real> vectors) {
  // Even and odd columns are summed apart, which halves the chains of dependent additions.
  Vector<Real> totals[2][Vectors] = {};
  Vector<Real> weights[Vectors] = {};
  if constexpr (sums != Sums::rows) std::memcpy(weights, vectors.per_row + row, sizeof weights);
  for (std::size_t column = from; column < to; column += lanes<Real>) {
    const Vector<Real> products = sums_of_lanes<Real>([&](std::size_t j) FLOCKFIT_INLINE {
      Vector<Real> product = {};
#pragma GCC unroll 6
      for (std::size_t v = 0; v < Vectors; ++v) {
        const Vector<Real> entries = load_as<Real>(panel + (column + j) * panel_height + row + v * lanes<Real>);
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

/// Sweeps columns [from, to) of a panel with `height` rows. `from` is a multiple of `most_floats`.
template <Sums sums, class Real, class Stored>
void sweep(const Stored* panel, std::size_t height, std::size_t from, std::size_t to, SweepVectors<Real> vectors) {
  for_each_long_run<Real>(height,
                          [&](auto count, std::size_t row) { sweep_run<sums, count>(panel, row, from, to, vectors); });
}

}  // namespace flockfit::numerics
