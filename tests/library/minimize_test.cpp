#include <cmath>
#include <flockfit/library.hpp>
#include <flockfit/optimizer.hpp>
#include <stdexcept>

#include "support/catch.hpp"

using namespace flockfit;

namespace {

/// For any number of points. The best feasible one is (7, 2).
void gears(std::span<const double> points, std::span<double> values) {
  for (std::size_t at = 0; at < points.size(); at += 2) {
    values[at] = std::pow(points[at] - 7.4, 2) + std::pow(points[at + 1], 2);
    values[at + 1] = 2 - points[at + 1];
  }
}

sdk::Box gear_box() {
  sdk::Box box;
  box.add(0.5, 20.5, FLOCKFIT_INTEGER);
  box.add(-5, 5);
  return box;
}

const MinimizeSpec gear_spec{.optimizer = "de+nelder-mead", .limits = {.evaluations = 1500}};

sdk::Loop upper_corner(sdk::Search& search) {
  std::vector<sdk::Candidate> one(1);
  one[0].x = search.box.upper;
  co_await search.score(one);
}

}  // namespace

TEST_CASE("one point at a time, whole batches, and ask and tell all make the same constrained search") {
  const MinimizeResult plain = minimize({.evaluate = gears, .constraints = 1}, gear_box(), gear_spec);
  const ScoredPoint& best = plain.front.at(0);
  CHECK(best.x[0] == 7);
  CHECK(best.x[1] == Approx(2).margin(1e-4));
  CHECK((best.feasible && best.constraints == std::vector{2 - best.x[1]}));

  std::vector<std::size_t> batches;
  const auto counted = [&](std::span<const double> points, std::span<double> values) {
    batches.push_back(points.size());
    gears(points, values);
  };
  CHECK(minimize({.evaluate = counted, .constraints = 1, .vectorized = true}, gear_box(), gear_spec).front[0].x ==
        best.x);
  CHECK(batches.front() > 2);

  Minimizer minimizer(gear_box(), gear_spec, 1, 1);
  CHECK(minimizer.result().front.empty());
  CHECK_THROWS_AS(minimizer.tell(std::vector{1.0}), std::invalid_argument);
  std::vector<std::size_t> asked;
  for (auto points = minimizer.ask(); !points.empty(); points = minimizer.ask()) {
    std::vector<double> values(asked.emplace_back(points.size()));
    gears(points, values);
    minimizer.tell(values);
    REQUIRE(minimizer.result().front.size() == 1);
  }
  CHECK(asked == batches);
  CHECK(minimizer.result().front[0].x == best.x);
  CHECK(minimizer.result().evaluations == 1500);
  CHECK(minimizer.result().stopped_by == Stop::evaluations);
  CHECK_THROWS_AS(minimizer.tell({}), std::invalid_argument);
}

TEST_CASE("an ask-and-tell search can be dropped at any time, and throws wrong input from its constructor") {
  CHECK_FALSE(Minimizer(gear_box()).ask().empty());
  CHECK_FALSE(Minimizer(gear_box(), {.start = {3, 3}}).ask().empty());
  CHECK_THROWS_AS(Minimizer(gear_box(), {.optimizer = "absent"}), std::invalid_argument);
}

TEST_CASE("the start is scored first, and a callback ends the search") {
  MinimizeSpec spec = gear_spec;
  spec.start = {7.2, 2};
  std::vector<std::size_t> seen;
  const auto three_batches = [&](const MinimizeResult& so_far) {
    CHECK(so_far.front.at(0).x == std::vector{7.0, 2.0});
    seen.push_back(so_far.evaluations);
    return seen.size() < 3;
  };
  const MinimizeResult result = minimize({.evaluate = gears, .constraints = 1}, gear_box(), spec, {}, three_batches);
  CHECK((seen.size() == 3 && seen[0] == 1 && result.evaluations == seen[2]));
  CHECK(result.stopped_by == Stop::interrupted);
  CHECK(minimize({.evaluate = gears, .constraints = 1}, gear_box(), spec).evaluations == 1500);
  for (const std::vector<double>& wrong : {std::vector{7.0}, {7, 6}, {7, std::nan("")}}) {
    spec.start = wrong;
    CHECK_THROWS_AS(minimize({.evaluate = gears, .constraints = 1}, gear_box(), spec), std::invalid_argument);
  }
}

TEST_CASE("an optimizer of the calling process is used by its name") {
  const sdk::Plugin mine = sdk::optimizer<upper_corner>({.name = "corner"});
  const Objective objective{.evaluate = gears, .constraints = 1};
  const MinimizeResult result =
      minimize(objective, gear_box(), {.optimizer = "corner"}, {.plugins = {mine.descriptor()}});
  CHECK(result.front.at(0).x == std::vector{20.0, 5.0});
  CHECK_THROWS_AS(minimize(objective, gear_box(), {.optimizer = "corner"}), std::invalid_argument);
  CHECK_THROWS_AS(minimize(objective, gear_box(), {}, {.plugins = {nullptr}}), std::invalid_argument);
}
