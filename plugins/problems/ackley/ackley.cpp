#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Ackley {
  static constexpr double bound = 32.768;

  static double radius(Coordinates z) { return std::sqrt(squared_norm(z) / static_cast<double>(z.size())); }

  /// The mean of cos(2 pi z), less 1.
  static double ripple(Coordinates z) {
    double sum = 0;
    for (const double coordinate : z) sum += std::cos(2 * pi * coordinate) - 1;
    return sum / static_cast<double>(z.size());
  }

  static double value(Coordinates z) {
    // The usual form, rearranged so that rounding leaves exactly 0 at the minimum.
    return -20 * std::expm1(-0.2 * radius(z)) - std::numbers::e * std::expm1(ripple(z));
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double r = radius(z);
    const double funnel = r > 0 ? 4 * std::exp(-0.2 * r) / r : 0;
    const double waves = 2 * pi * std::exp(1 + ripple(z));
    for (std::size_t j = 0; j < z.size(); ++j) {
      slope[j] = (funnel * z[j] + waves * std::sin(2 * pi * z[j])) / static_cast<double>(z.size());
    }
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Ackley>("ackley", "Ackley: a narrow funnel in a nearly flat, rippled plain"))
