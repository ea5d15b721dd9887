// The problems of the suites, at the points and values that their papers state.
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "host/catalog.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

using namespace flockfit;
using search::Point;

namespace {

search::ProblemObjective member(const std::string& suite, std::int64_t function, std::size_t dimensions = 0,
                                std::uint64_t seed = 0) {
  return problem_named(suite, dimensions, seed, {{"function", function}});
}

double classic_at(std::int64_t function, const Point& x) {
  return values_at(member("classic", function, x.size()), x)[0];
}

struct Known {
  std::int64_t function;
  Point x;
  double value;
};

}  // namespace

TEST_CASE("the classic functions have their known minima") {
  const Point origin(30);
  const std::vector<Known> minima{{1, origin, 0},
                                  {2, origin, 0},
                                  {3, origin, 0},
                                  {4, origin, 0},
                                  {5, Point(30, 1), 0},
                                  {6, Point(30, -0.5), 0},
                                  {8, Point(30, 420.9687), -12569.487},
                                  {9, origin, 0},
                                  {10, origin, 0},
                                  {11, origin, 0},
                                  {12, Point(30, -1), 0},
                                  {13, Point(30, 1), 0},
                                  {14, {-32, -32}, 0.998004},
                                  {15, {0.1928, 0.1908, 0.1231, 0.1358}, 0.0003075},
                                  {16, {0.08983, -0.7126}, -1.0316285},
                                  {17, {std::numbers::pi, 2.275}, 0.397887},
                                  {18, {0, -1}, 3},
                                  {19, {0.114, 0.556, 0.852}, -3.8628},
                                  {20, {0.2017, 0.1468, 0.4767, 0.2753, 0.3117, 0.6573}, -3.322},
                                  {21, Point(4, 4), -10.1532},
                                  {22, Point(4, 4), -10.4028},
                                  {23, Point(4, 4), -10.5363}};
  for (const auto& [function, x, value] : minima) {
    INFO("F" << function);
    CHECK(values_at(member("classic", function), x)[0] == Approx(value).epsilon(3e-5).margin(1e-25));
  }
}

TEST_CASE("the classic functions have their values away from the minimum") {
  const std::vector<Known> values{{2, {-2, 3}, 11},
                                  {4, {-5, 3}, 5},
                                  {5, {2, 3}, 101},
                                  {6, {0.25, 1}, 2.8125},
                                  {12, {-13, 1}, std::numbers::pi / 2 * (9 * 11 + 0.25) + 8100},
                                  {13, {7, 0.5}, 0.1 * (36 * 2 + 0.25) + 1600},
                                  {14, {-16, -32}, 1.99203},
                                  {18, {1.8, 0.2}, 84},
                                  {18, {1.2, 0.8}, 840}};
  for (const auto& [function, x, value] : values) {
    INFO("F" << function);
    CHECK(classic_at(function, x) == Approx(value).epsilon(1e-5));
  }
}

TEST_CASE("the quartic's noise is uniform, and depends on the point and the seed alone") {
  const auto quartic = member("classic", 7, 2);
  std::vector<int> quarters(4);
  for (int k = 0; k < 2000; ++k)
    ++quarters.at(static_cast<std::size_t>(4 * (values_at(quartic, {k * 1e-9, 1})[0] - 2)));
  for (const int count : quarters) CHECK(std::abs(count - 500) < 80);
  CHECK(values_at(quartic, {0, 1}) == values_at(member("classic", 7, 2), {0, 1}));
  CHECK(values_at(quartic, {0, 1}) != values_at(member("classic", 7, 2, 1), {0, 1}));
}

TEST_CASE("suites have their boxes, and refuse other dimensions than theirs") {
  CHECK(member("classic", 5).box().upper == Point(30, 30));
  CHECK(member("classic", 17).box().lower == Point{-5, 0});
  CHECK(member("classic", 17).box().upper == Point{10, 15});
  CHECK(member("cec2022", 12).box().lower == Point(10, -100));
  CHECK_THROWS_WITH(member("classic", 14, 30), mentions("has 2"));
  CHECK_THROWS_WITH(member("cec2022", 1, 30), mentions("2, 10 or 20"));
  CHECK_THROWS_WITH(member("cec2017", 29, 2), mentions("at least 10"));
  CHECK_THROWS_AS(member("cec2022", 13), InputError);
  CHECK_THROWS_AS(problem_named("dtlz2", 2), InputError);
}

TEST_CASE("a drawn CEC instance follows the seed, and stays above its minimum") {
  const std::size_t dimensions = GENERATE(10, 100);
  const Point x(dimensions, 1);
  for (std::int64_t function = 1; function <= 30; ++function) {
    INFO("F" << function);
    const double value = values_at(member("cec2017", function, dimensions), x)[0];
    CHECK((std::isfinite(value) && value > 100.0 * function));
    CHECK(value != values_at(member("cec2017", function, dimensions, 1), x)[0]);
  }
}

TEST_CASE("zdt4 and zdt6 have their usual values") {
  const Point far = values_at(problem_named("zdt4", 3), {0.25, 0.25, -2});
  CHECK(far[1] == Approx(25.0625 - std::sqrt(0.25 * 25.0625)));
  CHECK(problem_named("zdt4", 0).box().lower == Point{0, -5, -5, -5, -5, -5, -5, -5, -5, -5});
  const Point f = values_at(problem_named("zdt6", 3), {0.25, 0.125, 0});
  CHECK(f[0] == Approx(1 - std::exp(-1)));
  CHECK(f[1] == Approx(5.5 - f[0] * f[0] / 5.5));
}

TEST_CASE("DTLZ problems have their usual values, and their fronts for any number of objectives") {
  using Catch::Matchers::Approx;
  CHECK_THAT(values_at(problem_named("dtlz1", 3), {0.2, 0.75, 0.6}), Approx(Point{0.15, 0.05, 0.8}));
  CHECK_THAT(values_at(problem_named("dtlz2", 3), {1.0 / 3, 2.0 / 3, 1}),
             Approx(Point{1.25 * std::sqrt(3) / 4, 1.25 * 0.75, 0.625}));
  CHECK_THAT(values_at(problem_named("dtlz7", 4), {0.5, 1, 0, 1}), Approx(Point{0.5, 1, 18.5}));
  CHECK(problem_named("dtlz7", 0).box().dimensions() == 22);

  const std::int64_t objectives = GENERATE(2, 3, 8);
  Point x(objectives + 4, 0.5);
  for (std::int64_t j = 0; j + 1 < objectives; ++j) x[j] = 0.9 / static_cast<double>(j + 1);
  const Point plane = values_at(problem_named("dtlz1", 0, 0, {{"objectives", objectives}}), x);
  const Point sphere = values_at(problem_named("dtlz2", x.size(), 0, {{"objectives", objectives}}), x);
  CHECK(std::abs(std::accumulate(plane.begin(), plane.end(), 0.0) - 0.5) < 1e-12);
  CHECK(std::abs(std::inner_product(sphere.begin(), sphere.end(), sphere.begin(), 0.0) - 1) < 1e-12);
}
