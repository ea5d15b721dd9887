#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Schwefel12 {
  static constexpr double bound = 100;

  static double value(Coordinates z) {
    double running = 0;
    double sum = 0;
    for (const double coordinate : z) {
      running += coordinate;
      sum += running * running;
    }
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    std::partial_sum(z.begin(), z.end(), slope.begin());
    std::partial_sum(slope.rbegin(), slope.rend(), slope.rbegin());
    for (double& part : slope) part *= 2;
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Schwefel12>("schwefel-1-2", "Schwefel 1.2: the squares of the running sums"))
