#include <algorithm>
#include <cmath>
#include <flockfit/pareto.hpp>
#include <limits>
#include <map>

#include "host/optimizer.hpp"
#include "search/pareto/archive.hpp"
#include "search/pareto/front_search.hpp"
#include "search/problem_objective.hpp"
#include "support/catch.hpp"

namespace flockfit::search {
namespace {

using Members = std::vector<std::size_t>;

History history_of(std::size_t objectives, std::vector<double> values) {
  History history{.objectives = objectives};
  history.origins.resize(values.size() / objectives);
  history.values = std::move(values);
  return history;
}

double volume_of(const History& history) {
  std::vector<Point> front;
  for (const std::size_t member : undominated(history)) {
    front.emplace_back(history.values_of(member).begin(), history.values_of(member).end());
  }
  return hypervolume(front, Point(history.objectives, 1.1));
}

TEST_CASE("the front has no failure, and the earliest of equals") {
  const double failed = std::numeric_limits<double>::infinity();
  CHECK(undominated(history_of(2, {failed, failed, 3, 1, 1, 3, 2, 3, 3, 1, 2, 2, 1, 4})) == Members{2, 5, 1});
  CHECK(undominated(history_of(2, {failed, failed})).empty());
}

TEST_CASE("fronts and hypervolumes agree with counting on a lattice") {
  const std::size_t objectives = GENERATE(2, 3, 4);
  constexpr std::size_t side = 5;
  Random random(objectives, "lattice");
  std::vector<Point> points(12, Point(objectives));
  std::vector<double> values;
  for (Point& point : points) {
    for (double& value : point) values.push_back(value = static_cast<double>(random.below(side + 2)));
  }
  const auto first_to_cover = [&](const Point& corner) {
    return std::ranges::find_if(points, [&](const Point& point) { return sdk::covers(point, corner); });
  };

  double cells = 0;
  for (std::size_t cell = 0; cell < static_cast<std::size_t>(std::pow(side, objectives)); ++cell) {
    Point corner;
    for (std::size_t digits = cell; corner.size() < objectives; digits /= side) corner.push_back(digits % side);
    cells += first_to_cover(corner) != points.end() ? 1 : 0;
  }
  CHECK(hypervolume(points, Point(objectives, side)) == cells);

  const Members front = undominated(history_of(objectives, values));
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto dominates = [&](const Point& other) { return other != points[i] && sdk::covers(other, points[i]); };
    const bool belongs = std::ranges::none_of(points, dominates) && &*first_to_cover(points[i]) == &points[i];
    CHECK(std::ranges::count(front, i) == (belongs ? 1 : 0));
  }
}

History solve_zdt(const std::string& problem, const std::string& chain, const Limits& limits,
                  std::size_t dimensions = 10) {
  const host::Catalog catalog;
  const ProblemObjective objective(catalog.resolve(PluginKind::problem, problem), dimensions, 0);
  Search search(objective, {"zdt", 1, {}});
  search_front(search, Chain(catalog, chain), limits);
  return search.take_history();
}

TEST_CASE("optimizers come close to the true fronts of ZDT") {
  // The true fronts' hypervolumes, up to (1.1, 1.1).
  const std::map<std::string, double> truth{{"zdt1", 0.21 + 2.0 / 3}, {"zdt2", 0.21 + 1.0 / 3}, {"zdt3", 1.3318}};
  const std::string problem = GENERATE("zdt1", "zdt2", "zdt3");
  const std::string chain = GENERATE("nsga2", "mopso", "mogwo", "pso+nelder-mead");
  const History history = solve_zdt(problem, chain, {.evaluations = 10000});
  INFO(chain << " on " << problem);
  CHECK(history.size() == 10000);
  CHECK(volume_of(history) > 0.95 * truth.at(problem));
  CHECK(volume_of(history) <= truth.at(problem));
  // In 30 dimensions, a swarm that bounces off walls or has no mutation stays far away.
  if (chain == "pso+nelder-mead") return;
  CHECK(volume_of(solve_zdt(problem, chain, {.evaluations = 10000}, 30)) > 0.9 * truth.at(problem));
}

TEST_CASE("scalarizations keep to any budget") {
  const std::size_t budget = GENERATE(1, 2, 7, 101, 333);
  CHECK(solve_zdt("zdt1", "pso+nsga2+nelder-mead", {.evaluations = budget}).size() == budget);
}

TEST_CASE("scalarizations share the generations, and each has a first population") {
  CHECK(solve_zdt("zdt1", "pso", {.generations = 20}).size() == (20 + 4) * 20);
}

/// A pack of two on a line from -10 to 10, of which the first dominates.
struct TwoPoints {
  TwoPoints(const std::string& name, OptionValues options)
      : optimizer(host::Configured(name, host::Catalog().load(name), with_population(std::move(options))),
                  {.box = Box(1, -10, 10), .objectives = 2, .evaluations = 100, .starts = {1, 2}}, random) {
    const auto first = optimizer.ask().points;
    optimizer.tell(Point(first.begin(), first.end()), Point{1, 1, 2, 2}, 0.25);
  }

  static OptionValues with_population(OptionValues options) {
    options["population"] = std::int64_t{2};
    return options;
  }

  void skip(int draws) {
    for (int draw = 0; draw < draws; ++draw) random.bits();
  }

  /// The same stream as the optimizer's.
  Random random{3, "equations"};
  host::Optimizer optimizer;
};

TEST_CASE("a generation of mogwo follows its equations") {
  TwoPoints pack("mogwo", {{"mutation", 0.0}});
  const auto moved = pack.optimizer.ask().points;
  for (const std::size_t wolf : {0, 1}) {
    pack.skip(6);  // A cell and a member for each leader.
    double sum = 0;
    for (int leader = 0; leader < 3; ++leader) {
      const double A = 3 * pack.random.uniform() - 1.5;
      sum += 1 - A * std::abs(2 * pack.random.uniform() - static_cast<double>(wolf + 1));
    }
    CHECK(moved[wolf] == Approx(sum / 3));
  }
}

TEST_CASE("a generation of mopso follows its equations") {
  TwoPoints swarm("mopso", {{"mutation", 0.0}});
  const auto moved = swarm.optimizer.ask().points;
  CHECK(moved[0] == 1);
  swarm.skip(5 + 3);  // The first particle's draws, then the second's leader and r1.
  CHECK(moved[1] == Approx(2 + 2 * swarm.random.uniform() * (1 - 2)));
}

TEST_CASE("a child of nsga2 follows its equations") {
  TwoPoints parents("nsga2", {{"crossover", 0.0}});
  const auto children = parents.optimizer.ask().points;
  const std::size_t rival = parents.random.below(2);
  const double parent = 1 + static_cast<double>(std::min(rival, parents.random.below(2)));
  parents.skip(2);  // Whether to cross, and whether to mutate.
  const double u = parents.random.uniform();
  const double delta = u < 0.5 ? std::pow(2 * u, 1.0 / 21) - 1 : 1 - std::pow(2 * (1 - u), 1.0 / 21);
  CHECK(children[0] == Approx(parent + 20 * delta));
}

/// Of 40 switches, numbers 3, 13, 23 and 33 lower the error, each less than the one before, and the others raise it.
/// The last coordinate is best at 0.3.
class HiddenSubset : public Objective {
 public:
  HiddenSubset() {
    for (int j = 0; j < 40; ++j) box_.add(-1, 1, FLOCKFIT_SWITCH);
    box_.add(-1, 1);
  }

  [[nodiscard]] const Box& box() const override { return box_; }
  [[nodiscard]] std::size_t count() const override { return 2; }

  void score(std::span<const double> points, std::span<double> values, std::span<double>) const override {
    for (std::size_t i = 0; 2 * i < values.size(); ++i) {
      const auto x = points.subspan(41 * i, 41);
      values[2 * i] = 10 + std::pow(x[40] - 0.3, 2);
      values[2 * i + 1] = 0;
      for (int j = 0; j < 40; ++j) {
        if (x[j] <= 0) continue;
        const int gain = 4 - j / 10;
        values[2 * i] += j % 10 == 3 ? -gain : 0.1;
        ++values[2 * i + 1];
      }
    }
  }

 private:
  Box box_;
};

TEST_CASE("switches are flipped until the best subset of every size is found") {
  const HiddenSubset objective;
  Search search(objective, {"subset", 1, {}});
  search_front(search, Chain(host::Catalog(), GENERATE("add-drop-swap", "nsga2")), {.evaluations = 4000});
  const Members front = undominated(search.history());
  const Point best_errors{0, 1, 3, 6, 10};
  REQUIRE(front.size() == best_errors.size());
  for (std::size_t i = 0; i < front.size(); ++i) {
    CHECK(search.history().score(front[i]) == Approx(best_errors[i]).margin(0.01));
  }
}

}  // namespace
}  // namespace flockfit::search
