#include <cmath>
#include <flockfit/kernel.hpp>
#include <flockfit/pairs.hpp>

using namespace flockfit::sdk;

namespace {

simd::Pack power(simd::Pack base, int exponent) {
  simd::Pack product = simd::all(1);
  for (int k = 0; k < exponent; ++k) product *= base;
  return product;
}

/// Writes a column for each product of `degree` factors, drawn from the rows' columns and sqrt(offset). By the
/// multinomial theorem, each is weighted by the root of the number of orders in which its factors can be drawn.
struct Monomials {
  const Rows& rows;
  double offset;
  int degree;
  Tile unwritten;
  std::vector<std::size_t> factors = {};

  /// Writes the products that begin with `factors` and continue with columns from `first` on. The last factor has
  /// been drawn `repeats` times.
  void write(std::size_t first = 0, int repeats = 0, double orders = 1) {
    const auto drawn = static_cast<int>(factors.size());
    write_product(std::sqrt(orders * std::pow(offset, degree - drawn)));
    for (std::size_t column = first; drawn < degree && column < rows.columns; ++column) {
      const int times = column == first ? repeats + 1 : 1;
      factors.push_back(column);
      write(column, times, orders * (degree - drawn) / times);
      factors.pop_back();
    }
  }

  void write_product(double weight) {
    double* const product = unwritten.column(0);
    std::fill_n(product, rows.count, weight);
    for (const std::size_t column : factors) {
      for (std::size_t i = 0; i < rows.count; ++i) product[i] *= rows.column(column)[i];
    }
    unwritten = unwritten.from_column(1);
  }
};

struct Polynomial {
  explicit Polynomial(const KernelTask& task) {
    const double typical = static_cast<double>(std::max<std::size_t>(task.columns, 1)) * task.spread * task.spread;
    parameters = {
        {.name = "offset", .low = 1e-2 * typical, .high = 1e2 * typical, .start = typical, .minimum = 0},
        {.name = "degree", .low = 1, .high = 4, .start = 2, .flags = FLOCKFIT_WHOLE, .minimum = 1, .maximum = 20}};
  }

  std::vector<Parameter> parameters;

  static double offset(Values values) { return values[0][0]; }
  static int degree(Values values) { return static_cast<int>(std::lround(values[1][0])); }

  static auto raised_to(int exponent, Values values) {
    return [exponent, shift = offset(values)](simd::Pack product) { return power(product + shift, exponent); };
  }

  static void fill(Values values, const Rows& a, const Rows& b, Tile tile) {
    fill_pairs<Product>(a, b, tile, raised_to(degree(values), values));
  }

  /// The degree is whole, so it has no derivative.
  static void contract(Values values, const Rows& a, const Rows& b, Weights weights, Sums sums) {
    sums[0][0] += degree(values) * weigh_pairs<Product>(a, b, weights, raised_to(degree(values) - 1, values));
  }

  /// (columns + degree) choose degree, capped at a size above any table's number of rows.
  static std::size_t dimensions(Values values, std::size_t columns) {
    double count = 1;
    for (int k = 1; k <= degree(values); ++k) count = count * (static_cast<double>(columns) + k) / k;
    return static_cast<std::size_t>(std::min(count, 1e9));
  }

  static void map(Values values, const Rows& rows, Tile mapped) {
    Monomials{rows, offset(values), degree(values), mapped}.write();
  }

  static std::string formula(Values, std::size_t) { return "(x.z + offset)^degree"; }

  static std::string c_source(Values values, std::size_t columns, const std::string& name) {
    return c_function(name, c_sum(columns, "x[j] * z[j]") + "  return pow(sum + " + literal(offset(values)) + ", " +
                                std::to_string(degree(values)) + ");\n");
  }
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<Polynomial>({.name = "polynomial", .summary = "(x.z + offset)^degree, for a whole degree"}))
