#include "../test_function.hpp"

using namespace flockfit::problems;

namespace {

struct BentCigar {
  static constexpr double bound = 100;

  static double value(Coordinates z) { return z[0] * z[0] + 1e6 * squared_norm(z.subspan(1)); }

  static void gradient(Coordinates z, std::span<double> slope) {
    for (std::size_t j = 0; j < z.size(); ++j) slope[j] = (j == 0 ? 2 : 2e6) * z[j];
  }
};

}  // namespace

FLOCKFIT_PLUGIN(test_function<BentCigar>("bent-cigar",
                                         "Bent cigar: one narrow valley, a million times flatter along than across"))
