#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Rastrigin {
  static constexpr double bound = 5.12;

  static double value(Coordinates z) {
    double sum = 0;
    for (const double coordinate : z) sum += coordinate * coordinate + 10 * (1 - std::cos(2 * pi * coordinate));
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = 2 * z[j] + 20 * pi * std::sin(2 * pi * z[j]);
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Rastrigin>("rastrigin", "Rastrigin: a sphere under a regular field of local minima"))
