// What the problems declare about their solutions.
#include <cmath>
#include <map>

#include "search/bowl.hpp"
#include "search/pareto/archive.hpp"
#include "support/catch.hpp"
#include "support/problems.hpp"

using namespace flockfit;

TEST_CASE("each design has its best known cost at the published point, which is feasible") {
  const std::map<std::string, search::Point> published{
      {"pressure-vessel", {13, 7, 42.0984455958549, 176.6365958424394}},
      {"spring", {0.05168906, 0.35671774, 11.28896573}},
      {"welded-beam", {0.20572964, 3.47048867, 9.03662391, 0.20572964}},
      {"speed-reducer", {3.5, 0.7, 17, 7.3, 7.71531991, 3.35021467, 5.28665446}},
      {"three-bar-truss", {0.78867513, 0.40824829}},
      {"gear-train", {43, 16, 19, 49}},
      {"cantilever", {6.0160159, 5.30917385, 4.49432958, 3.50147497, 2.15266533}}};
  const host::Suite suite = host::suite_of(*host::Catalog().load("engineering")).value();
  REQUIRE(suite.members.size() == published.size());
  for (const host::Suite::Member& member : suite.members) {
    const std::string name = std::get<std::string>(member.value);
    CAPTURE(name);
    const auto design = problem_named("engineering", member.dimensions.at(0), 0, {{suite.option, member.value}});
    const search::Point values = values_at(design, published.at(name));
    const double optimum = design.solution().optimum.value();
    CHECK(values[0] == Approx(optimum).epsilon(1e-6));
    CHECK(search::violation_of(std::span(values).subspan(1)) < 1e-6);

    // A constraint that is too loose would let a search go lower.
    const search::History history = testing::history_of(design, {"lshade", {.evaluations = 20'000}});
    CHECK(history.violation(history.best) == 0);
    CHECK(history.score(history.best) >= optimum * (1 - 1e-9));
  }
}

TEST_CASE("a search that solves a design is left with no error but rounding") {
  const std::string name = GENERATE("speed-reducer", "welded-beam", "three-bar-truss");
  CAPTURE(name);
  const auto design = problem_named("engineering", 0, 0, {{"function", name}});
  const search::History history = testing::history_of(design, {"de", {.evaluations = 30'000}});
  CHECK(history.score(history.best) == Approx(design.solution().optimum.value()).epsilon(1e-13));
}

TEST_CASE("searches reach the optima of the classic functions that have their own dimensions") {
  const host::Suite suite = host::suite_of(*host::Catalog().load("classic")).value();
  REQUIRE(suite.members.size() == 23);
  for (const std::int64_t number : {8, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23}) {
    CAPTURE(number);
    CHECK(suite.members[number - 1].dimensions.size() == (number == 8 ? 0 : 1));
    const auto function = problem_named("classic", number == 8 ? 2 : 0, 0, {{"function", number}});
    const search::History history = testing::history_of(function, {"nelder-mead", {.evaluations = 40'000}});
    CHECK(history.score(history.best) == Approx(function.solution().optimum.value()).epsilon(1e-10));
  }
}

TEST_CASE("no point dominates one of a declared front, and a search comes near all of it") {
  const std::string name = GENERATE("zdt1", "zdt2", "zdt3", "zdt4", "zdt6", "dtlz1", "dtlz2", "dtlz7");
  CAPTURE(name);
  const auto problem = problem_named(name, name.starts_with("zdt") ? 2 : 3);
  const host::KnownSolution known = problem.solution();
  REQUIRE(known.front.size() > 200);
  const search::History history = testing::history_of(problem, {"nsga2", {.evaluations = 6000}});
  std::vector<std::vector<double>> found;
  for (const std::size_t member : search::undominated(history)) {
    found.emplace_back(history.values_of(member).begin(), history.values_of(member).end());
  }
  CHECK(search::igd(found, known.front) < 0.05);
  for (std::size_t k = 0; k < known.front.size(); k += 7) {
    std::vector<double> better = known.front[k];
    for (double& value : better) value -= 1e-3;
    REQUIRE(sdk::covers(known.front[k], known.reference_point));
    REQUIRE(std::ranges::none_of(found, [&](const auto& point) { return sdk::covers(point, better); }));
  }
}
