// Triangular solves with one right-hand side. They work on -x, so that the sweeps only ever add.
#include "numerics/cholesky.hpp"
#include "numerics/sweep.hpp"

namespace flockfit::numerics {
namespace {

/// Turns `sums` into -T^-1 sums, for the diagonal block T. The chain from one unknown to the next stays in registers.
template <class Real>
void substitute_forward(const Real* block, std::size_t height, Real* sums) {
  constexpr std::size_t group = 8;
  for (std::size_t first = 0; first < height; first += group) {
    const Real* const columns = block + first * panel_height;
    const std::size_t used = std::min(group, height - first);
    Real x[group];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < group; ++i) {
      Real sum = sums[first + i];
#pragma GCC unroll 8
      for (std::size_t j = 0; j < i; ++j) sum += columns[j * panel_height + first + i] * x[j];
      x[i] = i < used ? sum * (-1 / columns[i * panel_height + first + i]) : 0;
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

/// Turns `sums` into -T'^-1 sums.
template <class Real>
void substitute_backward(const Real* block, std::size_t height, Real* sums) {
  constexpr std::size_t group = 16;
  for (std::size_t end = round_up(height, group); end > 0; end -= group) {
    const std::size_t first = end - group;
    const Real* const corner = block + first * panel_height + first;
    if (end < height) {
      sweep<Sums::columns>(block + end, height - end, first, end, {.per_row = sums + end, .column_sums = sums});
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

template <class Real>
void copy_negated(const Real* from, std::span<double> to) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] = -from[i];
}

}  // namespace

template <class Real>
void solve_lower(const Panels<Real>& factor, std::span<double> x) {
  Padded<Real> work(x);
  for (std::size_t index = 0; index < factor.panel_count(); ++index) {
    const std::size_t start = index * panel_height;
    const Real* const panel = factor.panel(index);
    Real* const own = work.data() + start;
    sweep<Sums::rows>(panel, factor.height(index), 0, start, {.per_column = work.data(), .row_sums = own});
    substitute_forward(panel + start * panel_height, factor.height(index), own);
  }
  copy_negated(work.data(), x);
}

template <class Real>
void solve_upper(const Panels<Real>& factor, std::span<double> x) {
  Padded<Real> work(x);
  for (std::size_t index = factor.panel_count(); index-- > 0;) {
    const std::size_t start = index * panel_height;
    const Real* const panel = factor.panel(index);
    Real* const own = work.data() + start;
    substitute_backward(panel + start * panel_height, factor.height(index), own);
    sweep<Sums::columns>(panel, factor.height(index), 0, start, {.per_row = own, .column_sums = work.data()});
  }
  copy_negated(work.data(), x);
}

template void solve_lower(const Panels<float>&, std::span<double>);
template void solve_lower(const Panels<double>&, std::span<double>);
template void solve_upper(const Panels<float>&, std::span<double>);
template void solve_upper(const Panels<double>&, std::span<double>);

}  // namespace flockfit::numerics
