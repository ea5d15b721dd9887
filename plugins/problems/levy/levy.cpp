#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Levy {
  static constexpr double bound = 10;

  static double sine_squared(double angle) {
    const double sine = std::sin(angle);
    return sine * sine;
  }

  /// With u = z / 4, the w - 1 of the usual form, each coordinate adds u^2 (1 + height sin^2(frequency u + phase)).
  struct Wave {
    double height, frequency, phase;
  };

  static Wave wave(bool last) { return last ? Wave{1, 2 * pi, 0} : Wave{10, pi, 1}; }

  static double value(Coordinates z) {
    double sum = sine_squared(pi * z[0] / 4);
    for (std::size_t j = 0; j < z.size(); ++j) {
      const auto [height, frequency, phase] = wave(j + 1 == z.size());
      const double u = z[j] / 4;
      sum += u * u * (1 + height * sine_squared(frequency * u + phase));
    }
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    slope[0] = pi / 4 * std::sin(pi * z[0] / 2);
    for (std::size_t j = 0; j < z.size(); ++j) {
      const auto [height, frequency, phase] = wave(j + 1 == z.size());
      const double u = z[j] / 4;
      const double angle = frequency * u + phase;
      slope[j] += (2 * u * (1 + height * sine_squared(angle)) + u * u * height * frequency * std::sin(2 * angle)) / 4;
    }
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Levy>("levy",
                                    "Levy: many local minima of unequal depth, moved so that its minimum is at z = 0"))
