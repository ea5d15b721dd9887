#include "../zdt.hpp"

using namespace flockfit::problems;

namespace {

struct Zdt6 : Zdt2 {
  static constexpr std::size_t usual_dimensions = 10;
  static constexpr double lowest_f1 = 0.2807753188;

  static double f1(double x1) { return 1 - std::exp(-4 * x1) * std::pow(std::sin(6 * pi * x1), 6); }
  static double g(Coordinates rest) { return 1 + 9 * std::pow(sum_of(rest) / count_of(rest), 0.25); }
};

}  // namespace

FLOCKFIT_PLUGIN(zdt<Zdt6>("zdt6",
                          "ZDT6: two objectives with a concave front that points cover unevenly\n"
                          "f1 = 1 - exp(-4 x_1) sin^6(6 pi x_1), f2 = g (1 - (f1/g)^2)\n"
                          "g = 1 + 9 (mean_{i>1} x_i)^0.25, with x in [0, 1]^10"))
