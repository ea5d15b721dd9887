// Without its first row and column, A is M M' + v v', where v is the rest of L's first column and M is what stands
// beside it. Givens rotations fold v into M. That is an update, not a downdate, so errors do not grow with time.
#include <cmath>
#include <vector>

#include "numerics/cholesky.hpp"
#include "numerics/simd.hpp"

namespace flockfit::numerics {
namespace {

struct Rotation {
  double cosine = 1;
  double sine = 0;
};

void rotate(Rotation rotation, double* column, double* extra) {
#pragma GCC unroll 6
  for (std::size_t row = 0; row < panel_height; row += lanes<double>) {
    const Vector<double> entries = load(column + row);
    const Vector<double> others = load(extra + row);
    store(column + row, rotation.cosine * entries + rotation.sine * others);
    store(extra + row, rotation.cosine * others - rotation.sine * entries);
  }
}

}  // namespace

void drop_leading_row(Panels<double>& factor, std::size_t row) {
  std::vector<Rotation> rotations(factor.rows());
  factor(row, row) = 0;
  for (std::size_t index = row / panel_height; index < factor.panel_count(); ++index) {
    double* const panel = factor.panel(index);
    const std::size_t start = index * panel_height;
    alignas(vector_bytes) double extra[panel_height];
    std::copy_n(panel + row * panel_height, panel_height, extra);
    std::fill_n(panel + row * panel_height, panel_height, 0.0);
    for (std::size_t j = row + 1; j < factor.end_column(index); ++j) {
      double* const column = panel + j * panel_height;
      if (j >= start) {
        const double pivot = column[j - start];
        const double other = std::exchange(extra[j - start], 0.0);
        const double length = std::sqrt(pivot * pivot + other * other);
        rotations[j] = {pivot / length, other / length};
        column[j - start] = 0;
        rotate(rotations[j], column, extra);
        column[j - start] = length;
      } else {
        rotate(rotations[j], column, extra);
      }
    }
  }
  factor(row, row) = 1;
}

}  // namespace flockfit::numerics
