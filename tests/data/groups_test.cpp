#include "data/groups.hpp"
#include "data/drift.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "data/folds.hpp"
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
  CHECK_FALSE(rows_drift(x, {}, x.col(0).array() + (x.col(1) / 20).array().sin()));
}

TEST_CASE("a table that is sorted by a category drifts only if it does so within the category") {
  const bool wanders = GENERATE(false, true);
  Random random(GENERATE(1, 2, 3), "drift");
  Vector species(300);
  Vector length(300);
  Vector width(300);
  double level = 0;
  for (Eigen::Index row = 0; row < species.size(); ++row) {
    level = (wanders ? 0.95 * level : 0) + (random.uniform() - 0.5);
    species[row] = std::floor(static_cast<double>(row) / 100);
    length[row] = 3 * species[row] + level;
    width[row] = length[row] + 0.1 * (random.uniform() - 0.5);
  }
  CHECK(rows_drift(length, species, width) == wanders);
}

TEST_CASE("classes of one row do not push another class into the test rows") {
  std::vector<double> classes(20);
  std::iota(classes.begin(), classes.end(), 0.0);
  classes.resize(25, 20);
  classes.resize(125, 21);
  const TestSplit parts = split_by_class(positions(0, classes.size()), {}, classes, 0.2, GENERATE(1, 2, 3));
  CHECK(std::ranges::count(picked(classes, parts.test), 20) == 1);
}

TEST_CASE("leaving out more groups than memory can list is refused") {
  Samples samples{.x = Matrix::Zero(30'000, 1), .y = Matrix::Zero(30'000, 1)};
  for (std::size_t row = 0; row < samples.size(); ++row) samples.groups.push_back(row - row % 2);
  CHECK_THROWS_WITH(plan_validation(samples, {.method = ValidationMethod::loo}, false, 0),
                    mentions("15000 folds are too many"));
}
