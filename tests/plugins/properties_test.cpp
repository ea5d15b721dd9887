// `plugin check` covers bounds, budgets, seeds and gradients. These are the properties that only our own plugins have.
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "search/chain.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

using namespace flockfit;
using search::Point;

namespace {

const OptionValues as_printed{{"shift", false}, {"rotate", false}};

search::History solve(const search::Objective& objective, const std::string& chain, std::size_t evaluations,
                      std::uint64_t seed, const std::vector<Point>& starts = {}) {
  search::Search search(objective, {"test", seed, {}});
  run_chain(search, search::Chain(host::Catalog(), chain), {.evaluations = evaluations}, starts);
  return search.take_history();
}

}  // namespace

TEST_CASE("test functions have their usual values") {
  using std::numbers::pi;
  const auto sine_squared = [](double angle) { return std::pow(std::sin(angle), 2); };
  // At (0.5, 2), from the textbook forms. Rosenbrock's and Levy's have their minimum at 1, and are taken at that
  // plus 1.
  const std::vector<std::pair<std::string, double>> known{
      {"sphere", 4.25},
      {"ellipsoid", 4000000.25},
      {"bent-cigar", 4000000.25},
      {"zakharov", 4.25 + std::pow(2.25, 2) + std::pow(2.25, 4)},
      {"schwefel-1-2", 6.5},
      {"rosenbrock", 100 * std::pow(3 - 1.5 * 1.5, 2) + 0.25},
      {"rastrigin", 24.25},
      {"ackley", -20 * std::exp(-0.2 * std::sqrt(2.125)) - 1 + 20 + std::numbers::e},
      {"griewank", 4.25 / 4000 - std::cos(0.5) * std::cos(std::sqrt(2)) + 1},
      {"levy", sine_squared(1.125 * pi) + (1 + 10 * sine_squared(1.125 * pi + 1)) / 64 + 0.25},
      {"salomon", 1 - std::cos(2 * pi * std::sqrt(4.25)) + 0.1 * std::sqrt(4.25)}};
  for (const auto& [name, value] : known) {
    INFO(name);
    const auto function = problem_named(name, 2, 0, as_printed);
    const double at = name == "rosenbrock" || name == "levy" ? 1 : 0;
    CHECK(values_at(function, {at + 0.5, at + 2})[0] == Approx(value).epsilon(1e-12));
    CHECK(values_at(function, {at, at})[0] == 0);
    CHECK(values_at(problem_named(name, 2, 0, {{"shift", false}}), {at, at})[0] == 0);
  }
}

TEST_CASE("a seed shifts a test function within its box, and rotates it without stretching") {
  const std::uint64_t seed = GENERATE(0, 1, 2);
  const Point origin(7);
  const auto sphere = problem_named("sphere", 7, seed);
  Point value(1);
  Point minimum(7);
  sphere.score(origin, value, minimum);
  for (double& coordinate : minimum) {
    coordinate /= -2;
    CHECK(std::abs(coordinate) <= 80);
  }
  CHECK(value[0] > 1);
  CHECK(values_at(sphere, minimum)[0] < 1e-20);
  CHECK(value != values_at(problem_named("sphere", 7, seed + 1), origin));
  CHECK(values_at(problem_named("ellipsoid", 7, seed), origin) !=
        values_at(problem_named("ellipsoid", 7, seed, {{"rotate", false}}), origin));
}

TEST_CASE("ZDT problems have their usual values") {
  const Point x{0.25, 0.5, 1};
  const double zdt_g = 7.75;
  CHECK(values_at(problem_named("zdt1", 3), x)[0] == 0.25);
  CHECK(values_at(problem_named("zdt1", 3), x)[1] == Approx(zdt_g - std::sqrt(0.25 * zdt_g)));
  CHECK(values_at(problem_named("zdt2", 3), x)[1] == Approx(zdt_g - 0.0625 / zdt_g));
  CHECK(values_at(problem_named("zdt3", 3), x)[1] == Approx(zdt_g - std::sqrt(0.25 * zdt_g) - 0.25));
}

TEST_CASE("problems refuse dimensions that they cannot have") {
  CHECK_THROWS_AS(problem_named("zdt1", 1), InputError);
  CHECK_THROWS_AS(problem_named("rosenbrock", 1), InputError);
  CHECK_THROWS_WITH(problem_named("sphere", 5000), mentions("rotate = false"));
  CHECK_THROWS_WITH(problem_named("sphere", 1'000'000'000), mentions("from 1 to 100000"));
}

TEST_CASE("every optimizer spends its whole budget, and nears the minimum of a shifted sphere") {
  const std::string name =
      GENERATE("pso", "gwo", "aoa", "boa", "de", "ga", "cmaes", "nelder-mead", "grid", "random", "woa", "hho", "ssa",
               "dbo", "lshade", "lsrtde", "moead", "bayes", "coordinate-descent");
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    INFO(name << ", seed " << seed);
    const search::History history = solve(problem_named("sphere", 2, seed), name, 1003, seed);
    CHECK(history.size() == 1003);
    CHECK(history.score(history.best) < (name == "random" ? 100 : 1));
  }
}

TEST_CASE("pso does not stick to the walls of the box") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const search::History history = solve(problem_named("sphere", 10, seed), "pso", 5000, seed);
    CHECK(history.score(history.best) < 1e-3);
  }
}

TEST_CASE("cmaes and nelder-mead follow a rotated narrow valley to its end") {
  const std::string name = GENERATE("cmaes", "nelder-mead");
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    INFO(name << ", seed " << seed);
    const search::History history = solve(problem_named("ellipsoid", 5, seed), name, 4000, seed);
    CHECK(history.score(history.best) < 1e-6);
  }
}

TEST_CASE("nelder-mead leaves the corner that it starts in, and restarts when it has collapsed") {
  const auto rastrigin = problem_named("rastrigin", 2);
  const search::History once = solve(rastrigin, "nelder-mead", 150, 0, {rastrigin.box().upper});
  const search::History often = solve(rastrigin, "nelder-mead", 10'000, 0, {rastrigin.box().upper});
  CHECK(once.score(once.best) < once.score(0));
  CHECK(often.score(often.best) < once.score(once.best) / 2);
}
