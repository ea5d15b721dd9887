#include <atomic>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/instruction_level.hpp"
#include "numerics/products.hpp"
#include "numerics/rearrange.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::numerics;

namespace {

using Values = std::vector<double>;

Values random_values(std::size_t size) {
  Random random(size, "values");
  Values values(size);
  for (double& value : values) value = random.uniform() - 0.5;
  return values;
}

/// Random entries in memory that held NaN, as a reused buffer may. A lower triangle is positive definite.
Panels<double> random_panels(Shape shape, std::size_t rows, std::size_t columns) {
  Panels<double> matrix(Shape::full, round_up(rows, panel_height), round_up(columns, panel_height));
  std::fill_n(matrix.panel(0), matrix.rows() * matrix.columns(), std::numeric_limits<double>::quiet_NaN());
  matrix.reshape(shape, rows, columns);
  Random random(rows + columns, "panels");
  const bool lower = shape == Shape::lower;
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < (lower ? i : columns); ++j) matrix(i, j) = random.uniform() - 0.5;
    if (lower) matrix(i, i) = 1 + std::sqrt(rows);
  }
  for (std::size_t index = 0; lower && index < matrix.panel_count(); ++index) matrix.clear_above_diagonal(index);
  return matrix;
}

/// A x by the definition. A lower triangle stands for a symmetric matrix.
Values plain_product(const Panels<double>& a, const Values& x) {
  Values y(a.rows());
  for (std::size_t i = 0; i < a.rows(); ++i) {
    for (std::size_t j = 0; j < a.columns(); ++j)
      y[i] += (a.shape() == Shape::lower && j > i ? a(j, i) : a(i, j)) * x[j];
  }
  return y;
}

template <class Real = double>
bool nearly_equal(const Values& a, const Values& b) {
  return std::ranges::equal(
      a, b, [](double x, double y) { return std::abs(x - y) < 2000 * std::numeric_limits<Real>::epsilon(); });
}

}  // namespace

TEST_CASE("products equal their definitions at ragged sizes") {
  const std::size_t rows = GENERATE(1, 7, 17, 44, 48, 49, 110);
  const std::size_t columns = GENERATE(1, 33, 250);
  CAPTURE(instruction_level(), rows, columns);
  auto a = random_panels(Shape::full, rows, columns);
  Panels<float> rounded;
  round_to_float(a, rounded);
  const Values x = random_values(columns);
  const Values z = random_values(rows);
  Values y(rows);
  Values transposed(columns);
  multiply(a, x, y);
  CHECK(nearly_equal(y, plain_product(a, x)));
  multiply(rounded, x, y);
  CHECK(nearly_equal(y, plain_product(a, x)));
  multiply_transposed(rounded, z, transposed);
  CHECK(nearly_equal({dot(transposed, x)}, {dot(z, y)}));

  Panels<double> gram(Shape::lower, rows, rows);
  gram.set_zero();
  add_product(gram, a, a);
  multiply_symmetric(gram, z, y);
  CHECK(nearly_equal(y, plain_product(a, transposed)));
  square_rows(a, y);
  CHECK(nearly_equal({y.back()}, {gram(rows - 1, rows - 1)}));

  const auto b = random_panels(Shape::full, 53, columns);
  Panels<double> product(Shape::full, 53, rows);
  product.set_zero();
  add_product(product, b, a);
  CHECK(nearly_equal(plain_product(product, z), plain_product(b, transposed)));

  Panels<double> distances(Shape::full, 53, rows);
  square_distances(distances, b, a);
  Values squares(53);
  square_rows(b, squares);
  CHECK(nearly_equal({distances(52, rows - 1)}, {squares.back() + y.back() - 2 * product(52, rows - 1)}));

  Panels<double> unfolded(Shape::full, rows, rows);
  unfold_symmetric(gram, z, unfolded);
  CHECK(nearly_equal(plain_product(unfolded, Values(rows, 1)), plain_product(gram, z)));

  const auto panel = random_panels(Shape::full, panel_height, columns);
  Values sums(panel_height);
  add_panel_product(panel.panel(0), x, sums.data());
  CHECK(nearly_equal(sums, plain_product(panel, x)));
}

TEST_CASE("a factor solves and inverts its matrix at ragged sizes") {
  const std::size_t size = GENERATE(1, 2, 8, 9, 16, 23, 41, 48, 49, 96, 131, 301);
  CAPTURE(instruction_level(), size);
  const auto matrix = random_panels(Shape::lower, size, size);
  auto factor = random_panels(Shape::lower, size, size);
  REQUIRE(factorize(factor));
  const Values y = random_values(size);
  Values x = y;
  solve(factor, x);
  CHECK(nearly_equal(plain_product(matrix, x), y));

  Panels<double> upper;
  invert_factor(factor, upper);
  Panels<double> inverse(Shape::lower, size, size);
  inverse.set_zero();
  add_product(inverse, upper, upper);
  CHECK(nearly_equal(plain_product(inverse, y), x));
  Values diagonal((size + 1) / 2);
  invert_diagonal(factor, diagonal);
  CHECK(nearly_equal({diagonal.front(), diagonal.back()}, {inverse(size / 2, size / 2), inverse(size - 1, size - 1)}));

  auto rows = random_panels(Shape::full, 50, size);
  const Values expected = plain_product(rows, x);
  solve_rows(factor, rows);
  Values half = y;
  solve_lower(factor, half);
  CHECK(nearly_equal(plain_product(rows, half), expected));
  Panels<double> copy;
  copy_trailing_factor(factor, size, copy);
  solve_rows_transposed(copy, rows);
  CHECK(nearly_equal(plain_product(rows, y), expected));

  Values first = y;
  Values second = x;
  solve_lower(factor, first, second);
  solve_lower(factor, x);
  CHECK(nearly_equal(first, half));
  CHECK(nearly_equal(second, x));
}

TEST_CASE("a factor without its leading rows is that of the matrix without them") {
  const std::size_t size = GENERATE(2, 49, 131);
  auto matrix = random_panels(Shape::lower, size, size);
  auto factor = random_panels(Shape::lower, size, size);
  REQUIRE(factorize(factor));
  for (std::size_t row = 0; row < size / 2; ++row) {
    drop_leading_row(factor, row);
    for (std::size_t i = row; i < size; ++i) matrix(i, row) = i == row ? 1 : 0;
  }
  Values x = random_values(size);
  solve(factor, x);
  CHECK(nearly_equal(plain_product(matrix, x), random_values(size)));
}

TEST_CASE("a factor has the same bits on any number of threads") {
  auto alone = random_panels(Shape::lower, 300, 300);
  auto shared = random_panels(Shape::lower, 300, 300);
  const Executor executor(3);
  REQUIRE(factorize(alone));
  REQUIRE(factorize(shared, parallel_for));
  CHECK(plain_product(alone, random_values(300)) == plain_product(shared, random_values(300)));
}

TEST_CASE("a matrix that is indefinite or not finite has no factor") {
  auto matrix = random_panels(Shape::lower, 150, 150);
  matrix(140, GENERATE(3, 70, 95, 140)) = GENERATE(-1e3, std::nan(""), std::numeric_limits<double>::infinity());
  const Executor executor(3);
  CHECK_FALSE(RoundedFactor().factorize(matrix, {.in_fixed_point = GENERATE(false, true)}, parallel_for));
  CHECK_FALSE(factorize(matrix, parallel_for));
}

TEST_CASE("a factor in float solves a matrix whose diagonal is lost beside a constant in float") {
  const std::size_t size = GENERATE(17, 48, 61, 301);
  auto matrix = random_panels(Shape::lower, size, size);
  RoundedFactor rounded;
  const Panels<float>& factor = rounded.factor();
  REQUIRE(rounded.factorize(matrix, {.begins_in_double = GENERATE(false, true)}));
  const Values y = random_values(size);
  Values x = y;
  solve(factor, x);
  CHECK(nearly_equal<float>(plain_product(matrix, x), y));

  const double last_pivot = factor(size - 1, size - 1);
  const double constant = 1e9 * matrix(0, 0);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) matrix(i, j) += constant;
  }
  REQUIRE(rounded.factorize(matrix, {.begins_in_double = true}));
  CHECK(std::abs(factor(size - 1, size - 1) / last_pivot - 1) < 0.1);
}

TEST_CASE("a factor in fixed point solves to four digits, whatever the scales of its rows and the number of threads") {
  const std::size_t size = GENERATE(17, 48, 49, 97, 150, 601);
  const Rounding rounding{.begins_in_double = GENERATE(false, true), .in_fixed_point = true};
  CAPTURE(instruction_level(), size);
  const auto matrix = random_panels(Shape::lower, size, size);
  auto scaled = random_panels(Shape::lower, size, size);
  const auto scale = [](std::size_t row) { return std::pow(100.0, row % 5); };
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) scaled(i, j) *= scale(i) * scale(j);
  }
  const Values y = random_values(size);
  RoundedFactor rounded;
  const auto solution = [&](Loop loop) {
    REQUIRE(rounded.factorize(scaled, rounding, loop));
    Values x = y;
    for (std::size_t i = 0; i < size; ++i) x[i] *= scale(i);
    solve(rounded.factor(), x);
    for (std::size_t i = 0; i < size; ++i) x[i] *= scale(i);
    return x;
  };
  const Values x = solution(in_turn);
  CHECK(nearly_equal<float>(plain_product(matrix, x), y));
  const Executor executor(3);
  CHECK(solution(parallel_for) == x);
}

TEST_CASE("columns are packed and unpacked, with zeros in the padding") {
  const std::size_t height = GENERATE(1, 5, 8, 9, 47);
  const auto from = random_panels(Shape::full, height, 7);
  Values packed(7 * height + most_doubles, -1);
  Panels<double> to(Shape::full, height, 7);
  copy_columns(from.panel(0), panel_height, packed.data(), height, height, 7);
  CHECK(packed[7 * height - 1] == from(height - 1, 6));
  copy_columns(packed.data(), height, to.panel(0), panel_height, height, 7);
  for (std::size_t j = 0; j < 7; ++j) {
    for (std::size_t i = 0; i < round_up(height, most_doubles); ++i) CHECK(to(i, j) == (i < height ? from(i, j) : 0));
  }
}

TEST_CASE("the loader picks no build with instructions that it was told to ignore") {
  const char* const tunables = std::getenv("GLIBC_TUNABLES");
  const std::string hidden = tunables == nullptr ? "" : tunables;
  const std::string level = instruction_level();
  CHECK_FALSE(level.empty());
  if (hidden.ends_with("-AVX512F")) CHECK(level != "x86-64-v4");
  if (hidden.ends_with("-AVX2")) CHECK(level == "x86-64");
}

TEST_CASE("a factorization that is stopped ends at once, though its panels wait for each other") {
  const Executor executor(GENERATE(1, 4));
  const int patience = GENERATE(0, 7, 100);
  Panels<double> matrix = random_panels(Shape::lower, 1000, 1000);
  std::atomic<int> asked = 0;
  CHECK_FALSE(factorize(matrix, parallel_for, [&] { return ++asked > patience; }));
  // A panel that has been told to stop does not ask again.
  CHECK(asked <= patience + static_cast<int>(matrix.panel_count()));
}

TEST_CASE("rows are gathered, transposed and copied across the panels' borders") {
  const Panels<double> from = random_panels(Shape::full, 130, 101);
  const std::vector<std::size_t> rows{129, 0, 48, 47};
  Panels<double> gathered(Shape::full, 4, 101);
  gather_rows(from, rows, -2, gathered);
  Panels<double> transposed(Shape::full, 110, 70);
  transpose(from, 45, transposed, 3);
  Panels<double> corner(Shape::lower, 70, 70);
  copy_triangle(from, 30, 70, corner);
  std::size_t wrong = 0;
  for (std::size_t j = 0; j < 101; ++j) {
    for (std::size_t i = 0; i < 70; ++i) {
      wrong += static_cast<std::size_t>((i < 4 && gathered(i, j) != -2 * from(rows[i], j)) ||
                                        transposed(3 + j, i) != from(45 + i, j) ||
                                        (j <= i && corner(i, j) != from(30 + i, 30 + j)));
    }
  }
  CHECK(wrong == 0);
}
