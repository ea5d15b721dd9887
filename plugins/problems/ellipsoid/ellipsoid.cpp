#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Ellipsoid {
  static constexpr double bound = 100;

  static double ratio(std::size_t dimensions) {
    return dimensions > 1 ? std::pow(1e6, 1 / static_cast<double>(dimensions - 1)) : 1;
  }

  static double value(Coordinates z) {
    const double growth = ratio(z.size());
    double sum = 0;
    double weight = 1;
    for (std::size_t j = 0; j < z.size(); ++j, weight *= growth) sum += weight * z[j] * z[j];
    return sum;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double growth = ratio(z.size());
    double weight = 1;
    for (std::size_t j = 0; j < z.size(); ++j, weight *= growth) slope[j] = 2 * weight * z[j];
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Ellipsoid>("ellipsoid",
                                         "Ellipsoid: squares whose weights rise evenly in ratio from 1 to a million"))
