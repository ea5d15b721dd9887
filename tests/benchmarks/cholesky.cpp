// Our Cholesky factorization beside OpenBLAS's dpotrf, on one thread. cholesky.py builds and runs it.
#include "numerics/cholesky.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void dpotrf_(const char* triangle, const int* size, double* matrix, const int* stride, int* failure);

namespace {

using flockfit::numerics::Panels;
using flockfit::numerics::Shape;

/// GFLOP/s in the fastest of several runs. `restore` is not timed, and `factorize` returns whether it succeeded.
template <class Restore, class Factorize>
double best_rate(std::size_t size, Restore restore, Factorize factorize) {
  const double flops = static_cast<double>(size * size * size) / 3;
  double fastest = std::numeric_limits<double>::infinity();
  for (int left = std::clamp(static_cast<int>(5e9 / flops), 3, 5000); left > 0; --left) {
    restore();
    const auto start = std::chrono::steady_clock::now();
    if (!factorize()) std::abort();
    fastest = std::min(fastest, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return flops / fastest / 1e9;
}

void compare(std::size_t size) {
  Panels<double> matrix;
  matrix.assign_zeros(Shape::lower, size, size);
  std::vector<double> square(size * size);
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = j; i < size; ++i) {
      matrix(i, j) = square[j * size + i] = 1 / static_cast<double>(1 + i - j) + (i == j ? 1 : 0);
    }
  }
  Panels<double> factor(Shape::lower, size, size);
  const double ours = best_rate(
      size, [&] { std::ranges::copy(matrix.entries(), factor.entries().begin()); }, [&] { return factorize(factor); });
  flockfit::numerics::RoundedFactor rounded;
  const auto rounded_rate = [&](bool in_fixed_point) {
    return best_rate(
        size, [] {}, [&] { return rounded.factorize(matrix, {.in_fixed_point = in_fixed_point}); });
  };
  std::vector<double> work;
  const double theirs = best_rate(
      size, [&] { work = square; },
      [&, rows = static_cast<int>(size)] {
        int failure = 0;
        dpotrf_("L", &rows, work.data(), &rows, &failure);
        return failure == 0;
      });
  std::printf("| %zu | %.0f | %.0f | %.2f | %.0f | %.0f |\n", size, ours, theirs, ours / theirs, rounded_rate(false),
              rounded_rate(true));
}

}  // namespace

int main() {
  std::puts(
      "| Rows | flockfit, GFLOP/s | dpotrf | Times as fast | In float | In fixed point |\n|---|---|---|---|---|---|");
  for (const std::size_t size : {50, 200, 800, 3200}) compare(size);
}
