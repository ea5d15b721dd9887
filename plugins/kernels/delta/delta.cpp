#include <flockfit/kernel.hpp>
#include <flockfit/pairs.hpp>

using namespace flockfit::sdk;

namespace {

struct Delta {
  /// Rows this close count as equal, since another machine or the exported C may round their scaling differently.
  static constexpr double tolerance = 1e-9;

  static void fill(Values, const Rows& a, const Rows& b, Tile tile) {
    fill_pairs<AbsoluteDifference>(a, b, tile, [](simd::Pack distance) {
      // NaN fails both comparisons, and is passed on.
      return distance > tolerance ? simd::Pack{} : distance <= tolerance ? simd::all(1) : distance;
    });
  }

  /// It has no parameters, but the gradient by gamma or by a weight in a mixture needs this ability.
  static void contract(Values, const Rows&, const Rows&, Weights, Sums) {}

  static std::string formula(Values, std::size_t) { return "1 if x = z, else 0"; }

  static std::string c_source(Values, std::size_t columns, const std::string& name) {
    return c_function(name, c_sum(columns, "fabs(x[j] - z[j])") + "  return sum <= " + literal(tolerance) + ";\n");
  }
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<Delta>({
    .name = "delta",
    .summary = "1 between equal rows, else 0: a part of a mixed kernel, for tables in which rows recur",
}))
