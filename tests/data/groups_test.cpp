#include "data/groups.hpp"
#include "data/drift.hpp"

#include "data/no_value.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::data;

TEST_CASE("equal rows are found across gaps and signs of zero, and groups join through shared rows") {
  Matrix x(5, 2);
  x << 0.0, no_value, 1, 2, -0.0, -no_value, 2, 1, 1, 2;
  CHECK(first_equal_rows(x) == Indices{0, 1, 0, 3, 1});
  CHECK(count_known_rows(x.topRows(2), Vector::Zero(2), x.bottomRows(3), Vector::Unit(3, 2)) == 1);
  CHECK(joined_groups({0, 1, 0, 3, 1}, {0, 1, 2, 3, 2}) == Indices{0, 0, 0, 3, 0});
  CHECK(groups_of_labels({7, no_value, 7, no_value}) == Indices{0, 1, 0, 3});
}

TEST_CASE("the sweeps of an experiment are no drift") {
  const bool back_and_forth = GENERATE(false, true);
  Matrix x(600, 2);
  for (Eigen::Index row = 0; row < x.rows(); ++row) {
    const Eigen::Index sweep = row / 100;
    x(row, 0) = static_cast<double>(sweep);
    x(row, 1) = static_cast<double>(back_and_forth ? std::abs(row % 200 - 100) : row % 100);
  }
  CHECK_FALSE(rows_drift(x, x.col(0).array() + (x.col(1) / 20).array().sin()));
}
