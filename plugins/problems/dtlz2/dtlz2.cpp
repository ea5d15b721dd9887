#include "../dtlz.hpp"

using namespace flockfit::problems;

namespace {

void values(Coordinates position, Coordinates distance, std::span<double> f) {
  double g = 0;
  for (const double x : distance) g += square(x - 0.5);
  const auto keep = [](double x) { return std::cos(x * pi / 2); };
  const auto turn = [](double x) { return std::sin(x * pi / 2); };
  nested_products(1 + g, position, keep, turn, f);
}

std::vector<double> front(std::size_t objectives) {
  std::vector<double> points = simplex_lattice(objectives);
  for (std::size_t first = 0; first < points.size(); first += objectives) {
    const std::span point = std::span(points).subspan(first, objectives);
    const double length = std::sqrt(squared_norm(point));
    for (double& f : point) f /= length;
  }
  return points;
}

}  // namespace

FLOCKFIT_PLUGIN(
    dtlz<values, front, 10>("dtlz2",
                            "DTLZ2: several objectives with a front on the unit sphere\n"
                            "f_m = (1 + g) prod_{i<=M-m} cos(x_i pi/2), times sin(x_{M-m+1} pi/2) if m > 1\n"
                            "g = sum_{i>=M} (x_i - 0.5)^2, with x in [0, 1]^(M+9)"))
