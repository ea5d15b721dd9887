#include "../dtlz.hpp"

using namespace flockfit::problems;

namespace {

void values(Coordinates position, Coordinates distance, std::span<double> f) {
  double g = 0;
  for (const double x : distance) g += 100 * (1 + square(x - 0.5) - std::cos(20 * pi * (x - 0.5)));
  const auto keep = [](double x) { return x; };
  const auto turn = [](double x) { return 1 - x; };
  nested_products((1 + g) / 2, position, keep, turn, f);
}

std::vector<double> front(std::size_t objectives) {
  std::vector<double> points = simplex_lattice(objectives);
  for (double& f : points) f /= 2;
  return points;
}

}  // namespace

FLOCKFIT_PLUGIN(
    dtlz<values, front, 5>("dtlz1",
                           "DTLZ1: several objectives with a flat front behind many local ones\n"
                           "f_m = 0.5 (1 + g) prod_{i<=M-m} x_i, times 1 - x_{M-m+1} if m > 1\n"
                           "g = 100 sum_{i>=M} (1 + (x_i - 0.5)^2 - cos(20 pi (x_i - 0.5))), with x in [0, 1]^(M+4)"))
