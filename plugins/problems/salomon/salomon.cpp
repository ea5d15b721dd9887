#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Salomon {
  static constexpr const char* formula = "1 - cos(2 pi r) + 0.1 r, with r = sqrt(sum z_i^2)";
  static constexpr double bound = 100;

  static double value(Coordinates z) {
    const double radius = std::sqrt(squared_norm(z));
    return 1 - std::cos(2 * pi * radius) + 0.1 * radius;
  }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double radius = std::sqrt(squared_norm(z));
    const double outwards = radius > 0 ? (2 * pi * std::sin(2 * pi * radius) + 0.1) / radius : 0;
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = outwards * z[j];
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Salomon>("salomon", "Salomon: rings of local minima around the global one"))
