#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Sphere {
  static constexpr double bound = 100;

  static double value(Coordinates z) { return squared_norm(z); }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = 2 * z[j];
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Sphere>("sphere", "Sphere: the sum of squares, the easiest of all"))
