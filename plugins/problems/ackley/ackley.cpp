#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Ackley {
  static constexpr double bound = 32.768;

  static double value(Coordinates z) {
    const auto n = static_cast<double>(z.size());
    double ripple = 0;
    for (const double coordinate : z) ripple += std::cos(2 * pi * coordinate) - 1;
    // The usual form, rearranged so that rounding leaves exactly 0 at the minimum.
    return -20 * std::expm1(-0.2 * std::sqrt(squared_norm(z) / n)) - std::numbers::e * std::expm1(ripple / n);
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Ackley>("ackley", "Ackley: a narrow funnel in a nearly flat, rippled plain"))
