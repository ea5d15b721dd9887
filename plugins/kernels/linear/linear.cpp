#include <flockfit/kernel.hpp>
#include <flockfit/pairs.hpp>

using namespace flockfit::sdk;

namespace {

struct Linear {
  static void fill(Values, const Rows& a, const Rows& b, Tile tile) {
    fill_pairs<Product>(a, b, tile, [](simd::Pack product) { return product; });
  }

  /// With no parameter there is nothing to add, but gradients by gamma need the ability.
  static void contract(Values, const Rows&, const Rows&, Weights, Sums) {}

  static std::size_t dimensions(Values, std::size_t columns) { return columns; }

  static void map(Values, const Rows& rows, Tile mapped) {
    for (std::size_t j = 0; j < rows.columns; ++j) std::copy_n(rows.column(j), rows.count, mapped.column(j));
  }

  static std::string formula(Values, std::size_t) { return "x.z"; }

  static std::string c_source(Values, std::size_t columns, const std::string& name) {
    return c_function(name, c_sum(columns, "x[j] * z[j]") + "  return sum;\n");
  }
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<Linear>({.name = "linear", .summary = "x.z: ridge regression"}))
