#include "../dtlz.hpp"

using namespace flockfit::problems;

namespace {

void values(Coordinates position, Coordinates distance, std::span<double> f) {
  const double g = 1 + 9 * sum_of(distance) / count_of(distance);
  f.back() = (1 + g) * count_of(f);
  for (std::size_t m = 0; m < position.size(); ++m) {
    f[m] = position[m];
    f.back() -= f[m] * (1 + std::sin(3 * pi * f[m]));
  }
}

}  // namespace

FLOCKFIT_PLUGIN(dtlz<values, 20>("dtlz7",
                                 "DTLZ7: several objectives with a front in separate pieces\n"
                                 "f_m = x_m for m < M, f_M = (1 + g) M - sum_{m<M} f_m (1 + sin(3 pi f_m))\n"
                                 "g = 1 + 9 mean_{i>=M} x_i, with x in [0, 1]^(M+19)"))
