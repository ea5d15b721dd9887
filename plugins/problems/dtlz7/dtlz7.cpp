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

/// A grid of positions. Each coordinate is in one of the two stretches where x (1 + sin(3 pi x)) sets a new record.
std::vector<double> front(std::size_t objectives) {
  constexpr double first_end = 0.2514118360;
  constexpr double second_start = 0.6316265307;
  constexpr double second_end = 0.8594008566;
  const auto sides = static_cast<double>(objectives - 1);
  const double ticks = std::max(2.0, std::floor(std::pow(most_front_points, 1 / sides)));
  const auto count = static_cast<std::size_t>(std::llround(std::pow(ticks, sides)));
  const std::vector<double> no_distance{0};
  std::vector<double> position(objectives - 1);
  std::vector<double> points(count * objectives);
  for (std::size_t node = 0; node < count; ++node) {
    auto rest = static_cast<double>(node);
    for (double& x : position) {
      x = std::fmod(rest, ticks) / (ticks - 1) * (first_end + second_end - second_start);
      if (x > first_end) x += second_start - first_end;
      rest = std::floor(rest / ticks);
    }
    values(position, no_distance, std::span(points).subspan(node * objectives, objectives));
  }
  return points;
}

}  // namespace

FLOCKFIT_PLUGIN(dtlz<values, front, 20>("dtlz7",
                                        "DTLZ7: several objectives with a front in separate pieces\n"
                                        "f_m = x_m for m < M, f_M = (1 + g) M - sum_{m<M} f_m (1 + sin(3 pi f_m))\n"
                                        "g = 1 + 9 mean_{i>=M} x_i, with x in [0, 1]^(M+19)"))
