#include "../zdt.hpp"

using namespace flockfit::problems;

namespace {

struct Zdt3 : Zdt1 {
  static double h(double f1, double g) { return Zdt1::h(f1, g) - f1 / g * std::sin(10 * pi * f1); }
};

}  // namespace

FLOCKFIT_PLUGIN(zdt<Zdt3>("zdt3",
                          "ZDT3: two objectives with a front in five pieces\n"
                          "f1 = x_1, f2 = g (1 - sqrt(f1/g) - (f1/g) sin(10 pi f1))\n"
                          "g = 1 + 9 mean_{i>1} x_i, with x in [0, 1]^30"))
