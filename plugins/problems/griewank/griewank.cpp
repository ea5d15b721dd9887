#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Griewank {
  static constexpr double bound = 600;

  static double frequency(std::size_t j) { return 1 / std::sqrt(static_cast<double>(j + 1)); }

  static double ripple(Coordinates z) {
    double product = 1;
    for (std::size_t j = 0; j < z.size(); ++j) product *= std::cos(frequency(j) * z[j]);
    return product;
  }

  static double value(Coordinates z) { return squared_norm(z) / 4000 + (1 - ripple(z)); }

  static void gradient(Coordinates z, std::span<double> slope) {
    const double product = ripple(z);
    for (std::size_t j = 0; j < z.size(); ++j)
      slope[j] = z[j] / 2000 + product * frequency(j) * std::tan(frequency(j) * z[j]);
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Griewank>("griewank",
                                        "Griewank: a wide bowl with fine ripples that couple the coordinates"))
