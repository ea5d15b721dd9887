#include "../zdt.hpp"

using namespace flockfit::problems;

namespace {

struct Zdt4 : Zdt1 {
  static constexpr std::size_t usual_dimensions = 10;
  static constexpr flockfit::sdk::Range range{-5, 5};

  static double g(Coordinates rest) {
    double sum = 1;
    for (const double x : rest) sum += x * x + 10 * (1 - std::cos(4 * pi * x));
    return sum;
  }
};

}  // namespace

FLOCKFIT_PLUGIN(zdt<Zdt4>("zdt4",
                          "ZDT4: two objectives with a convex front behind many local ones\n"
                          "f1 = x_1, f2 = g (1 - sqrt(f1/g))\n"
                          "g = 1 + sum_{i>1} (x_i^2 - 10 cos(4 pi x_i) + 10), with x in [0, 1] x [-5, 5]^9"))
