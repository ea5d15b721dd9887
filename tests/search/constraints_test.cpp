#include <array>
#include <cmath>
#include <map>

#include "search/bowl.hpp"
#include "search/pareto/archive.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

using namespace flockfit;

namespace {

/// Lowers x + y, or both, within a small disc. Every point that is lower than those in the disc is infeasible.
class Disc : public search::Objective {
 public:
  explicit Disc(std::size_t objectives, double squared_radius = 0.01)
      : objectives_(objectives), squared_radius_(squared_radius) {}

  [[nodiscard]] const search::Box& box() const override { return box_; }
  [[nodiscard]] std::size_t count() const override { return objectives_; }
  [[nodiscard]] std::size_t constraints() const override { return 1; }

  void score(std::span<const double> points, std::span<double> values, std::span<double>) const override {
    auto value = values.begin();
    for (std::size_t at = 0; at < points.size(); at += 2) {
      const double x = points[at];
      const double y = points[at + 1];
      *value++ = objectives_ == 1 ? x + y : x;
      if (objectives_ == 2) *value++ = y;
      *value++ = (x - 2) * (x - 2) + (y - 2) * (y - 2) - squared_radius_;
    }
  }

 private:
  search::Box box_{2, -10, 10};
  std::size_t objectives_;
  double squared_radius_;
};

}  // namespace

TEST_CASE("optimizers that know nothing of constraints find the best feasible point") {
  const std::string chain = GENERATE("de", "pso", "cmaes", "lshade", "lsrtde", "boa", "ssa", "gwo+nelder-mead");
  CAPTURE(chain);
  const search::History history = testing::history_of(Disc(1), {chain, {.evaluations = 3000}});
  CHECK(history.violation(history.best) == 0);
  CHECK(history.score(history.best) == Approx(4 - 0.1 * std::sqrt(2)).margin(5e-3));
}

TEST_CASE("bayes finds a small feasible region, and its lower side, in 100 evaluations") {
  const search::History history = testing::history_of(Disc(1), {"bayes", {.evaluations = 100}});
  CHECK(history.violation(history.best) == 0);
  CHECK(history.score(history.best) < 3.95);
}

TEST_CASE("a front holds feasible points only") {
  const std::string chain = GENERATE("nsga2", "moead", "mopso", "de");
  const search::History history = testing::history_of(Disc(2), {chain, {.evaluations = 5000}});
  const auto front = search::undominated(history);
  CHECK(front.size() > 10);
  for (const std::size_t member : front) REQUIRE(history.constraints_of(member)[0] <= 0);
}

TEST_CASE("if no point is feasible, the least violation wins") {
  const search::History history = testing::history_of(Disc(GENERATE(1, 2), -1), {"de", {.evaluations = 2000}});
  CHECK(history.violation(history.best) == Approx(1).margin(1e-3));
  CHECK(search::undominated(history) == std::vector{history.best});
}

TEST_CASE("integers are whole, and the ends of their range are drawn as often as the rest") {
  const auto reducer = problem_named("engineering", 0, 0, {{"function", std::string("speed-reducer")}});
  const search::History history = testing::history_of(reducer, {"random", {.evaluations = 6000}});
  std::map<double, int> counts;
  for (std::size_t i = 0; i < history.size(); ++i) ++counts[history.point(i)[2]];
  CHECK(counts.size() == 12);
  for (int teeth = 17; teeth <= 28; ++teeth) CHECK(counts[teeth] == Approx(500).margin(100));
}

TEST_CASE("a search that forgets its points ends as one that keeps them") {
  const auto [name, chain] = GENERATE(std::pair("rastrigin", "de+nelder-mead"), std::pair("zdt1", "nsga2+pso"),
                                      std::pair("engineering", "pso+de"));
  const auto problem = problem_named(name, 4);
  const search::MinimizePlan plan({1, chain, {.evaluations = 4000}}, host::Catalog(), problem);
  const auto ends = [&](bool keeps_all) {
    const search::History history = search::minimize(problem, plan, {}, {.keeps_all = keeps_all}).history;
    CHECK(history.evaluations == 4000);
    CHECK((history.size() == 4000) == keeps_all);
    std::vector<search::Point> points{history.copy_of_point(history.best)};
    for (const std::size_t member : search::undominated(history)) points.push_back(history.copy_of_point(member));
    return points;
  };
  CHECK(ends(false) == ends(true));
}

TEST_CASE("the hypervolume and IGD equal those that are found the slow way") {
  Random random(3, "points");
  constexpr int side = 8;
  const auto node = [&] {
    std::vector<double> point(3);
    for (double& value : point) value = static_cast<double>(random.below(side));
    return point;
  };
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<std::vector<double>> points(12);
    std::ranges::generate(points, node);
    std::ranges::sort(points);
    double cells = 0;
    for (int cell = 0; cell < side * side * side; ++cell) {
      const std::array whole{cell % side, cell / side % side, cell / side / side};
      const std::vector<double> corner(whole.begin(), whole.end());
      cells += std::ranges::any_of(points, [&](const auto& point) { return sdk::covers(point, corner); }) ? 1 : 0;
    }
    CHECK(search::hypervolume(points, {side, side, side}) == cells);

    const std::vector targets{node(), node()};
    double sum = 0;
    for (const auto& to : targets) {
      double nearest = side * 2;
      for (const auto& at : points)
        nearest = std::min(nearest, std::hypot(at[0] - to[0], at[1] - to[1], at[2] - to[2]));
      sum += nearest;
    }
    CHECK(search::igd(points, targets) == Approx(sum / 2));
  }
}
