// Triangular solves with one or two right-hand sides. They work on -x, so that the sweeps only ever add.
#include <array>

#include "numerics/cholesky.hpp"
#include "numerics/sweep.hpp"

namespace flockfit::numerics {
namespace {

using Pair = std::array<double*, 2>;

/// Turns each of `sides` into -T^-1 times it, for the diagonal block T. The chain from one unknown to the next stays in
/// registers, and the processor works on one side while it waits for the other.
template <class Real, std::size_t Count>
void substitute_forward(const Real* block, std::size_t height, std::array<Real*, Count> sides) {
  constexpr std::size_t group = 8;
  for (std::size_t first = 0; first < height; first += group) {
    const Real* const columns = block + first * panel_height;
    const std::size_t used = std::min(group, height - first);
    Real scales[group];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < group; ++i) scales[i] = i < used ? -1 / columns[i * panel_height + first + i] : 0;
    for (Real* const sums : sides) {
      Real x[group];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < group; ++i) {
        Real sum = sums[first + i];
#pragma GCC unroll 8
        for (std::size_t j = 0; j < i; ++j) sum += columns[j * panel_height + first + i] * x[j];
        x[i] = sum * scales[i];
      }
      for (std::size_t row = (first + group) / lanes<Real> * lanes<Real>; row < height; row += lanes<Real>) {
        Vector<Real> sum = load(sums + row);
#pragma GCC unroll 8
        for (std::size_t j = 0; j < group; ++j) sum += load(columns + j * panel_height + row) * x[j];
        store(sums + row, sum);
      }
      std::memcpy(sums + first, x, sizeof x);
    }
  }
}

/// sums[k] += P x[k] for two vectors, over the first `columns` columns of a panel P.
template <std::size_t Vectors>
void add_two_products(const double* panel, std::size_t columns, Pair x, Pair sums) {
  Vector<double> totals[2][Vectors];
  for (std::size_t k = 0; k < 2; ++k) std::memcpy(totals[k], sums[k], sizeof totals[k]);
  for (std::size_t j = 0; j < columns; ++j) {
#pragma GCC unroll 6
    for (std::size_t v = 0; v < Vectors; ++v) {
      const Vector<double> entries = load(panel + j * panel_height + v * lanes<double>);
      totals[0][v] += entries * x[0][j];
      totals[1][v] += entries * x[1][j];
    }
  }
  for (std::size_t k = 0; k < 2; ++k) std::memcpy(sums[k], totals[k], sizeof totals[k]);
}

/// Turns `sums` into -T'^-1 sums.
template <class Real>
void substitute_backward(const Real* block, std::size_t height, Real* sums) {
  constexpr std::size_t group = most_floats;
  for (std::size_t end = round_up(height, group); end > 0; end -= group) {
    const std::size_t first = end - group;
    const Real* const corner = block + first * panel_height + first;
    if (end < height) {
      sweep<Sums::columns, Real>(block + end, height - end, first, end, {.per_row = sums + end, .column_sums = sums});
    }
    Real x[group];
#pragma GCC unroll 16
    for (std::size_t step = 0; step < group; ++step) {
      const std::size_t j = group - 1 - step;
      Real sum = sums[first + j];
#pragma GCC unroll 16
      for (std::size_t i = group - 1; i > j; --i) sum += corner[j * panel_height + i] * x[i];
      x[j] = first + j < height ? sum * (-1 / corner[j * panel_height + j]) : 0;
    }
    std::memcpy(sums + first, x, sizeof x);
  }
}

}  // namespace

template <class Real>
void solve_lower(const Panels<Real>& factor, std::span<double> x) {
  Padded<Real> work(x);
  for (std::size_t index = 0; index < factor.panel_count(); ++index) {
    const std::size_t start = index * panel_height;
    const Real* const panel = factor.panel(index);
    Real* const own = work.data() + start;
    sweep<Sums::rows, Real>(panel, factor.height(index), 0, start, {.per_column = work.data(), .row_sums = own});
    substitute_forward(panel + start * panel_height, factor.height(index), std::array{own});
  }
  work.copy_to(x, -1);
}

void solve_lower(const Panels<double>& factor, std::span<double> x, std::span<double> y) {
  Padded<double> first(x);
  Padded<double> second(y);
  const auto from = [&](std::size_t row) { return Pair{first.data() + row, second.data() + row}; };
  for (std::size_t index = 0; index < factor.panel_count(); ++index) {
    const std::size_t start = index * panel_height;
    const double* const panel = factor.panel(index);
    for_each_long_run<double>(factor.height(index), [&](auto vectors, std::size_t row) {
      add_two_products<vectors>(panel + row, start, from(0), from(start + row));
    });
    substitute_forward(panel + start * panel_height, factor.height(index), from(start));
  }
  first.copy_to(x, -1);
  second.copy_to(y, -1);
}

template <class Real>
void solve_upper(const Panels<Real>& factor, std::span<double> x) {
  Padded<Real> work(x);
  for (std::size_t index = factor.panel_count(); index-- > 0;) {
    const std::size_t start = index * panel_height;
    const Real* const panel = factor.panel(index);
    Real* const own = work.data() + start;
    substitute_backward(panel + start * panel_height, factor.height(index), own);
    sweep<Sums::columns, Real>(panel, factor.height(index), 0, start, {.per_row = own, .column_sums = work.data()});
  }
  work.copy_to(x, -1);
}

template void solve_lower(const Panels<float>&, std::span<double>);
template void solve_lower(const Panels<double>&, std::span<double>);
template void solve_upper(const Panels<float>&, std::span<double>);
template void solve_upper(const Panels<double>&, std::span<double>);

}  // namespace flockfit::numerics
