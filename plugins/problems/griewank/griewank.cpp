#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct Griewank {
  static constexpr double bound = 600;

  static double value(Coordinates z) {
    double product = 1;
    for (std::size_t j = 0; j < z.size(); ++j) product *= std::cos(z[j] / std::sqrt(static_cast<double>(j + 1)));
    return squared_norm(z) / 4000 + (1 - product);
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<Griewank>("griewank",
                                        "Griewank: a wide bowl with fine ripples that couple the coordinates"))
