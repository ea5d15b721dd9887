#include "search/budget.hpp"

#include <numeric>

#include "base/random.hpp"
#include "support/catch.hpp"

using namespace flockfit;
using search::Budget;
using Counts = std::vector<std::size_t>;

TEST_CASE("a share is taken from what is left") {
  Budget budget({.evaluations = 100, .patience = 7});
  CHECK(budget.share(1, 3).evaluations == 33);
  budget.spend(40);
  CHECK(budget.share(1, 3).evaluations == 20);
  CHECK(budget.share(1, 3).patience == 7);
  CHECK(budget.reserving(5).share(1, 1).evaluations == 40);
  budget.spend(59);
  CHECK(budget.share(1, 3).evaluations == 1);
  CHECK(budget.covers(1));
  budget.spend(5);
  CHECK_FALSE(budget.covers(1));
  CHECK(budget.share(1, 1).evaluations == 0);
}

TEST_CASE("limits that are not set stay so, and time that is up is still a limit") {
  const Budget open({.generations = 10});
  CHECK(open.covers(1'000'000));
  CHECK(open.share(1, 2).seconds == 0);
  CHECK(open.split(Counts{1, 2}) == Counts{0, 0});
  const double none_left = Budget({.seconds = 1e-12}).share(1, 2).seconds;
  CHECK((none_left > 0 && none_left < 1e-6));
  CHECK(Budget({.seconds = 1000}).reserving(5).share(1, 2).seconds <= 400);
}

TEST_CASE("turns use up the evaluations and the generations exactly") {
  Budget budget({.evaluations = 10, .generations = 5});
  Counts evaluations;
  Counts generations;
  for (std::size_t turn = 0; turn < 3; ++turn) {
    const Limits share = budget.turn(turn, 3);
    evaluations.push_back(share.evaluations);
    generations.push_back(share.generations);
    budget.spend(share.evaluations);
  }
  CHECK(evaluations == Counts{4, 3, 3});
  CHECK(generations == Counts{2, 2, 1});
}

TEST_CASE("a split follows the weights, spends everything and leaves nobody out") {
  CHECK(Budget({.evaluations = 60}).split(Counts{1, 2, 3}) == Counts{10, 20, 30});
  Random random(0, "split");
  for (int draw = 0; draw < 200; ++draw) {
    Counts weights(1 + random.below(6));
    for (std::size_t& weight : weights) weight = 1 + random.below(500);
    const std::size_t total = weights.size() + random.below(50);
    const Counts shares = Budget({.evaluations = total}).split(weights);
    CHECK(std::reduce(shares.begin(), shares.end()) == total);
    CHECK(std::ranges::min(shares) >= 1);
  }
}
