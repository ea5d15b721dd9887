#include "numerics/products.hpp"

#include "numerics/sweep.hpp"
#include "numerics/tile.hpp"

namespace flockfit::numerics {
namespace {

/// y = A x, A' x, or for a lower triangle both together.
template <Sums sums, class Real>
void sweep_matrix(const Panels<Real>& a, std::span<const double> x, std::span<double> y) {
  Padded<double> input(x);
  Padded<double> output(y.size());
  for (std::size_t index = 0; index < a.panel_count(); ++index) {
    const std::size_t start = index * panel_height;
    sweep<sums, double>(a.panel(index), a.height(index), a.first_column(index), a.end_column(index),
                        {.per_column = input.data(),
                         .row_sums = sums == Sums::columns ? nullptr : output.data() + start,
                         .per_row = sums == Sums::rows ? nullptr : input.data() + start,
                         .column_sums = output.data()});
    if constexpr (sums == Sums::both) {
      // The diagonal was counted twice.
      const Real* const block = a.panel(index) + start * panel_height;
      for (std::size_t i = 0; i < a.height(index); ++i)
        output.data()[start + i] -= block[i * panel_height + i] * x[start + i];
    }
  }
  output.copy_to(y);
}

}  // namespace

void add_product(Panels<double>& c, const Panels<double>& a, const Panels<double>& b, Loop loop) {
  const bool lower = c.shape() == Shape::lower;
  loop(c.panel_count(), [&](std::size_t step) {
    // The longest panels of a triangle go first, so that threads end together.
    const std::size_t index = c.panel_count() - 1 - step;
    for (std::size_t block = 0; block * panel_height < c.end_column(index); ++block) {
      accumulate_block<Sign::plus>(c.panel(index) + block * panel_height * panel_height,
                                   {c.height(index), b.height(block), lower && block == index}, a.panel(index),
                                   b.panel(block), std::max(a.first_column(index), b.first_column(block)), a.columns());
    }
    if (lower) c.clear_above_diagonal(index);
  });
}

// From differences: |a|^2 + |b|^2 - 2 a.b would take half the time, and lose the distance between close rows.
void square_distances(Panels<double>& c, const Panels<double>& a, const Panels<double>& b, Loop loop) {
  c.set_zero();
  loop(c.panel_count(), [&](std::size_t step) {
    const std::size_t index = c.panel_count() - 1 - step;
    for (std::size_t column = 0; column < c.end_column(index); column += strip_width) {
      for_each_run<double>(0, c.height(index), [&](auto vectors, std::size_t row) {
        double* const entries = c.panel(index) + column * panel_height + row;
        Tile<double, vectors> tile(entries);
        tile.add_squared_differences(a.panel(index) + row, b.panel(column / panel_height) + column % panel_height,
                                     a.columns());
        tile.save(entries);
      });
    }
  });
}

template <class Real>
void multiply(const Panels<Real>& a, std::span<const double> x, std::span<double> y) {
  sweep_matrix<Sums::rows>(a, x, y);
}

void multiply_transposed(const Panels<float>& a, std::span<const double> x, std::span<double> y) {
  sweep_matrix<Sums::columns>(a, x, y);
}

void multiply_symmetric(const Panels<double>& a, std::span<const double> x, std::span<double> y) {
  sweep_matrix<Sums::both>(a, x, y);
}

void square_rows(const Panels<double>& a, std::span<double> sums) {
  Padded<double> output(sums.size());
  for (std::size_t index = 0; index < a.panel_count(); ++index) {
    double* const own = output.data() + index * panel_height;
    for (std::size_t column = a.first_column(index); column < a.end_column(index); ++column) {
      for (std::size_t row = 0; row < a.height(index); row += lanes<double>) {
        const Vector<double> entries = load(a.panel(index) + column * panel_height + row);
        store(own + row, load(own + row) + entries * entries);
      }
    }
  }
  output.copy_to(sums);
}

void add_panel_product(const double* panel, std::span<const double> x, double* sums) {
  constexpr std::size_t run = 6;
  for (std::size_t row = 0; row < panel_height; row += run * lanes<double>) {
    Vector<double> totals[run];
    std::memcpy(totals, sums + row, sizeof totals);
    for (std::size_t j = 0; j < x.size(); ++j) {
#pragma GCC unroll 6
      for (std::size_t v = 0; v < run; ++v)
        totals[v] += load(panel + j * panel_height + row + v * lanes<double>) * x[j];
    }
    std::memcpy(sums + row, totals, sizeof totals);
  }
}

double dot(std::span<const double> x, std::span<const double> y) {
  // Four sums, so that none waits for its last addition.
  Vector<double> sums[4] = {};
  std::size_t i = 0;
  for (; i + 4 * lanes<double> <= x.size(); i += 4 * lanes<double>) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < 4; ++k) sums[k] += load(&x[i + k * lanes<double>]) * load(&y[i + k * lanes<double>]);
  }
  for (; i + lanes<double> <= x.size(); i += lanes<double>) sums[0] += load(&x[i]) * load(&y[i]);
  double sum = sum_of_lanes<double>((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; i < x.size(); ++i) sum += x[i] * y[i];
  return sum;
}

void add_scaled(std::span<double> y, double scale, std::span<const double> x) {
  std::size_t i = 0;
  for (; i + lanes<double> <= x.size(); i += lanes<double>) store(&y[i], load(&y[i]) + scale * load(&x[i]));
  for (; i < x.size(); ++i) y[i] += scale * x[i];
}

template void multiply(const Panels<float>&, std::span<const double>, std::span<double>);
template void multiply(const Panels<double>&, std::span<const double>, std::span<double>);

}  // namespace flockfit::numerics
