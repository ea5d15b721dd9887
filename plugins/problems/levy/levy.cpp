#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Levy {
  static constexpr double bound = 10;

  static double sine_squared(double angle) {
    const double sine = std::sin(angle);
    return sine * sine;
  }

  static double value(Coordinates z) {
    // u is w - 1 of the usual form, whose sines have the period 1 in w.
    double sum = sine_squared(pi * z[0] / 4);
    for (std::size_t j = 0; j < z.size(); ++j) {
      const double u = z[j] / 4;
      sum += u * u * (1 + (j + 1 < z.size() ? 10 * sine_squared(pi * u + 1) : sine_squared(2 * pi * u)));
    }
    return sum;
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Levy>("levy",
                                    "Levy: many local minima of unequal depth, moved so that its minimum is at z = 0"))
