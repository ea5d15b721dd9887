#include <algorithm>

#include "base/parallel.hpp"
#include "search/bowl.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using namespace flockfit::search;
using testing::Bowl;
using testing::history_of;

namespace {

std::size_t evaluations_in(const History& history, std::uint32_t stage) {
  return std::ranges::count(history.origins, stage, &History::Origin::stage);
}

}  // namespace

TEST_CASE("a budget is spent exactly, whatever the chain and the islands") {
  const std::string chain = GENERATE("gwo", "pso+gwo", "aoa+boa+nelder-mead");
  const std::size_t budget = GENERATE(1, 2, 7, 20, 101);
  const std::size_t islands = GENERATE(1, 3);
  const Bowl bowl;
  const auto [history, stop] = minimum_of(bowl, {chain, {.evaluations = budget}, {.count = islands}});
  CHECK(history.size() == budget);
  CHECK(bowl.calls == budget);
  CHECK(stop == Stop::evaluations);
}

TEST_CASE("the last stage gets a fifth of the budget, and starts from the best point") {
  const History history = history_of(Bowl(), {"gwo+pso", {.evaluations = 203}});
  REQUIRE(evaluations_in(history, 0) == 162);
  CHECK(evaluations_in(history, 1) == 41);
  CHECK(history.score(162) == *std::min_element(history.values.begin(), history.values.begin() + 162));
}

TEST_CASE("patience ends a stage, and the next inherits what it left") {
  Bowl bowl;
  bowl.floor = 1000;
  const auto [history, stop] = minimum_of(bowl, {"gwo+random", {.evaluations = 500, .patience = 3, .tolerance = 0.01}});
  // No gain reaches 1% of 1000, so the first population is followed by three idle generations.
  CHECK(evaluations_in(history, 0) == 80);
  CHECK(stop == Stop::patience);

  const History inherited =
      history_of(bowl, {"gwo+nelder-mead", {.evaluations = 90, .patience = 2, .tolerance = 0.01}});
  CHECK(evaluations_in(inherited, 0) == 60);
  CHECK(evaluations_in(inherited, 1) > 0);
}

TEST_CASE("generations count those after the first population") {
  const History history = history_of(Bowl(), {"gwo+pso", {.generations = 7}});
  CHECK(evaluations_in(history, 0) == 160);
  CHECK(history.origins[159].generation == 7);
  CHECK(evaluations_in(history, 1) == 40);

  const Bowl bowl;
  Search search(bowl, {"bowl", 1, {}});
  CHECK(run_chain(search, Chain(host::Catalog(), "gwo+pso"), {.generations = 7}) == Stop::generations);
}

TEST_CASE("a time limit ends a search, which still has a result") {
  Bowl bowl;
  bowl.delay = std::chrono::milliseconds(2);
  const auto [history, stop] = minimum_of(bowl, {"gwo", {.evaluations = 100000, .seconds = 1e-6}});
  CHECK(stop == Stop::seconds);
  CHECK(history.size() >= 1);
  CHECK(history.size() < 20);
}

TEST_CASE("a failure ranks last") {
  Bowl bowl;
  bowl.fails_above = 0;
  const History history = history_of(bowl, {"pso+nelder-mead", {.evaluations = 400}});
  CHECK(std::ranges::count(history.values, INFINITY) > 0);
  CHECK(std::ranges::none_of(history.values, [](double value) { return std::isnan(value); }));
  CHECK(history.score(history.best) == Approx(0.09).margin(0.01));
}

TEST_CASE("the number of threads changes nothing, and the seed does") {
  testing::Attempt attempt{"aoa+nelder-mead", {.evaluations = 600}, {.count = 3, .exchange_every = 2}};
  const Executor executor(1);
  const History alone = history_of(Bowl(), attempt);
  const Executor other_executor(4);
  CHECK(history_of(Bowl(), attempt).points == alone.points);
  attempt.seed = 2;
  CHECK(history_of(Bowl(), attempt).points != alone.points);
}

TEST_CASE("islands are apart until their first exchange") {
  const auto with_exchange = [](std::size_t every) {
    return history_of(
        Bowl(), {"pso", {.evaluations = 600}, {.count = 2, .exchange_every = every, .optimizers = {"gwo", "pso"}}});
  };
  const History linked = with_exchange(2);
  const History apart = with_exchange(1000);
  CHECK(linked.stages == std::vector<std::string>{"gwo/1", "pso/2"});
  // Migrants leave after generation 2, take a place in generation 3, and so move generation 4.
  const auto differs = std::ranges::mismatch(linked.points, apart.points).in1 - linked.points.begin();
  REQUIRE(differs < std::ssize(linked.points));
  CHECK(linked.origins[differs / 3].generation == 4);
}

TEST_CASE("a coordinate with equal bounds is held") {
  const Bowl bowl;
  Search search(bowl, {"bowl", 1, {}});
  Stage stage = Chain(host::Catalog(), "pso").stages.front();
  stage.limits.evaluations = 200;
  stage.box = bowl.box();
  stage.box.lower[1] = stage.box.upper[1] = -0.2;
  search.run(stage);
  const History& history = search.history();
  for (std::size_t i = 0; i < history.size(); ++i) REQUIRE(history.point(i)[1] == -0.2);
  CHECK(history.score(history.best) == Approx(0.25).margin(0.01));
}

TEST_CASE("a chain that needs missing gradients is refused before any work") {
  const Bowl bowl;
  CHECK_THROWS_WITH(history_of(bowl, {"gwo+lbfgs", {.evaluations = 100}}), mentions("'lbfgs' needs gradients"));
  CHECK(bowl.calls == 0);
}
