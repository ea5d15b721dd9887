#include "model/ridge.hpp"

#include <cmath>

#include "base/random.hpp"
#include "support/catch.hpp"

namespace flockfit::model {
namespace {

/// The test RMSE on columns that mix three hidden factors, where the target is `slope` times the first plus noise.
double ridge_error(std::size_t rows, std::size_t columns, double slope, double noise) {
  constexpr std::size_t test_rows = 200;
  Random random(1, "ridge");
  const auto draw = [&] { return std::sqrt(12.0) * (random.uniform() - 0.5); };
  const Matrix factors = Matrix::NullaryExpr(rows + test_rows, 3, draw);
  const Matrix loadings = Matrix::NullaryExpr(3, columns, draw);
  const Matrix x = (factors * loadings + noise * Matrix::NullaryExpr(rows + test_rows, columns, draw)).array() + 50;
  const Vector y = (slope * factors.col(0) + noise * Vector::NullaryExpr(rows + test_rows, draw)).array() + 7;
  const Vector predicted = ridge_predictions({.x = x.topRows(rows), .y = y.head(rows)}, x.bottomRows(test_rows), 0);
  return (predicted - y.tail(test_rows)).norm() / std::sqrt(test_rows);
}

TEST_CASE("ridge regression nears the noise on long, square and wide tables") {
  CHECK(ridge_error(100, 5, 10, 0) < 1e-3);
  CHECK(ridge_error(25'000, 20, 2, 1) < 1.25);
  CHECK(ridge_error(60, 60, 2, 1) < 1.4);
  CHECK(ridge_error(40, 1500, 2, 1) < 1.4);
}

TEST_CASE("ridge regression does not fit noise") {
  CHECK(ridge_error(60, 59, 0, 1) < 1.2);
  CHECK(ridge_error(60, 300, 0, 1) < 1.2);
}

}  // namespace
}  // namespace flockfit::model
