#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Rosenbrock {
  static constexpr double bound = 2.048;
  static constexpr std::size_t fewest_dimensions = 2;

  /// x[j + 1] - x[j]^2, for x = z + 1.
  static double off_valley(Coordinates z, std::size_t j) { return z[j + 1] - z[j] * (z[j] + 2); }

  static double value(Coordinates z) {
    double sum = 0;
    for (std::size_t j = 0; j + 1 < z.size(); ++j) {
      const double wall = off_valley(z, j);
      sum += 100 * wall * wall + z[j] * z[j];
    }
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j + 1 < z.size(); ++j) {
      const double wall = off_valley(z, j);
      slope[j] += 2 * z[j] - 400 * wall * (z[j] + 1);
      slope[j + 1] += 200 * wall;
    }
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Rosenbrock>("rosenbrock",
                                          "Rosenbrock: a long curved valley, moved so that its minimum is at z = 0"))
