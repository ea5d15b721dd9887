#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Zakharov {
  static constexpr double bound = 10;

  static double weighted_sum(Coordinates z) {
    double sum = 0;
    for (std::size_t j = 0; j < z.size(); ++j) sum += 0.5 * static_cast<double>(j + 1) * z[j];
    return sum;
  }

  static double value(Coordinates z) {
    const double s = weighted_sum(z);
    return squared_norm(z) + s * s + s * s * s * s;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double s = weighted_sum(z);
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = 2 * z[j] + (s + 2 * s * s * s) * static_cast<double>(j + 1);
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Zakharov>("zakharov",
                                        "Zakharov: a sphere plus the second and fourth power of a weighted sum"))
