#include "data/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "data/input_map.hpp"
#include "data/no_value.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::data;

TEST_CASE("balanced scaling gives two values a step of 1, and LS-SVMlab's leaves a few values alone") {
  Matrix x(16, 3);
  for (Eigen::Index row = 0; row < 16; ++row) x.row(row) << (row == 0 ? 7 : 3), 10 * (row % 3), row;
  const Matrix balanced = scaled(learn_scaling(Scale::balanced, x), x);
  CHECK(balanced(0, 0) - balanced(1, 0) == Approx(1));
  CHECK(balanced.col(1).squaredNorm() == Approx(16));
  const Matrix theirs = scaled(learn_scaling(Scale::lssvmlab, x), x);
  CHECK(theirs.col(0).head(2) == Vector{{1.0, -1.0}});
  CHECK(theirs.col(1) == x.col(1));
  CHECK(theirs.col(2).squaredNorm() == Approx(15));
}

TEST_CASE("two columns are not differenced if they part in the last rows") {
  const bool part = GENERATE(false, true);
  Random random(1, "columns");
  Matrix x(799, 2);
  for (Eigen::Index row = 0; row < x.rows(); ++row) {
    x(row, 0) = random.uniform();
    x(row, 1) = x(row, 0) + (part && row >= 400 ? 3 : 0.01) * random.uniform();
  }
  CHECK(learn_recombination(Scale::differences, x).empty() == part);
}

TEST_CASE("scalings have their known values, and fill with the mean") {
  Matrix x(4, 2);
  x << 1, 0.1, 3, 0.1, no_value, 0.1, 8, no_value;
  const Matrix standard = scaled(learn_scaling(Scale::standard, x), x);
  CHECK(standard(0, 0) == Approx(-3 / std::sqrt(26.0 / 4)));
  CHECK(standard(2, 0) == 0);
  CHECK(standard.col(1).norm() < 1e-15);
  CHECK(scaled(learn_scaling(Scale::minmax, x), x)(1, 0) == Approx(2.0 / 7));
  CHECK(scaled(learn_scaling(Scale::none, x), x)(2, 0) == 4);
}

TEST_CASE("the power transform has its known values") {
  CHECK(yeo_johnson(3, 0.5) == Approx(2));
  CHECK(yeo_johnson(3, 0) == Approx(std::log(4)));
  CHECK(yeo_johnson(-3, 2) == Approx(-std::log(4)));
  CHECK(yeo_johnson(-3, 0) == Approx(-7.5));
  // From scipy.stats.yeojohnson.
  CHECK(most_likely_power(std::vector<double>{-1, 0, 1, 2, 3, 5, 8, 13, 21, 34}) == Approx(0.20582).margin(1e-3));
  CHECK(most_likely_power(std::vector<double>{0, 1, 1, no_value}) == 1);
}

TEST_CASE("power scaling keeps values apart and standard, whatever their size") {
  const double start = GENERATE(-1e9, -3.0, 0.0, 1e3, 1e9, 1e100);
  const double skew = GENERATE(0.2, 6.0);
  Matrix x(3000, 1);
  for (Eigen::Index row = 0; row < x.rows(); ++row)
    x(row, 0) = start + (1 + std::abs(start) / 50) * std::pow((row + 100) / 3100.0, skew);
  const Vector values = scaled(learn_scaling(Scale::power, x), x);
  CHECK(values.mean() == Approx(0).margin(1e-6));
  CHECK(values.squaredNorm() / 3000 == Approx(1));
  CHECK(values[1501] > values[1500]);
}
