// The SDK's non-dominated sorting, and MOEA/D.
#include <cmath>
#include <flockfit/fronts.hpp>
#include <vector>

#include "replay.hpp"

using namespace flockfit;
using namespace flockfit::replaying;

TEST_CASE("a population is sorted into fronts, and a front by crowding") {
  sdk::Population population;
  for (const Xy& f : Points{{5, 5}, {1, 7}, {0, 8}, {9, 9}, {8, 0}, {4, 4}})
    population.push_back({{}, f[0], {f[0], f[1]}});
  std::vector<sdk::Front> fronts = sdk::sort_into_fronts(population);
  CHECK(fronts == std::vector<sdk::Front>{{1, 2, 4, 5}, {0}, {3}});
  sdk::sort_by_crowding(fronts[0], population);
  CHECK(fronts[0] == sdk::Front{4, 2, 5, 1});
  CHECK(sdk::survivors(population, 3).back().score == 4);
  CHECK(sdk::survivors(population, 10).size() == 6);
  CHECK(sdk::survivors({}, 10).empty());
}

TEST_CASE("moead has the finest lattice of weights that fits its population") {
  const auto [objectives, most, size] = GENERATE(table<std::size_t, std::int64_t, std::size_t>(
      {{1, 7, 7}, {2, 100, 100}, {3, 100, 91}, {3, 105, 105}, {5, 100, 70}, {5, 2, 5}}));
  Replay replay("moead", {{"population", most}}, {.box = {2, 0, 1}, .objectives = objectives, .evaluations = 400});
  CHECK(replay.next().size() == size);
}

TEST_CASE("moead follows its equations") {
  const bool normalize = GENERATE(false, true);
  host::OptimizerTask task = Replay::from_start();
  task.objectives = 2;
  Replay replay("moead", {{"population", std::int64_t{4}}, {"neighbours", std::int64_t{3}}, {"normalize", normalize}},
                task);
  const auto f = [](const Xy& x) { return Xy{std::hypot(x[0] - 2, x[1]), 9 * std::hypot(x[0] + 3, x[1] - 4)}; };
  const Points lambda{{1, 0.001 / 3}, {2.0 / 3, 1.0 / 3}, {1.0 / 3, 2.0 / 3}, {0.001 / 3, 1}};
  const std::vector<std::vector<std::size_t>> B{{0, 1, 2}, {1, 0, 2}, {2, 1, 3}, {3, 2, 1}};

  Points x = start;
  Xy z = f(x[0]);
  const auto score = [&](const Points& asked) {
    std::vector<double> values;
    for (const Xy& point : asked) {
      for (std::size_t k = 0; k < 2; ++k) z[k] = std::min(z[k], values.emplace_back(f(point)[k]));
    }
    replay.tell(values);
  };
  replay.expect(x);
  score(x);

  std::size_t replaced = 0;
  Xy range{1, 1};
  for (std::size_t step = 0; step < 80; ++step) {
    const std::size_t i = step % 4;
    for (std::size_t k = 0; k < 2 && normalize && i == 0; ++k) {
      const double highest = std::max({f(x[0])[k], f(x[1])[k], f(x[2])[k], f(x[3])[k]});
      if (highest > z[k]) range[k] = highest - z[k];
    }
    const std::size_t first = replay.pick(3);
    replay.r();  // The chance of a crossover is 1.
    const Xy mate = x[B[i][replay.pick(3, {first})]];
    Xy y = x[B[i][first]];
    for (std::size_t j = 0; j < 2; ++j) {
      if (replay.r() >= 0.5) continue;
      const double u = replay.r();
      const double beta = std::pow(u <= 0.5 ? 2 * u : 0.5 / (1 - u), 1.0 / 21) * (replay.r() < 0.5 ? 1 : -1);
      y[j] = ((1 + beta) * y[j] + (1 - beta) * mate[j]) / 2;
    }
    for (double& coordinate : y) {
      if (replay.r() >= 0.5) continue;
      const double u = replay.r();
      coordinate += 2 * bound * (u < 0.5 ? std::pow(2 * u, 1.0 / 21) - 1 : 1 - std::pow(2 - 2 * u, 1.0 / 21));
    }
    CHECK(replay.expect({y}) == (i == 3));
    // Scores and later parents come from the optimizer's own point, so that rounding decides no comparison.
    y = replay.asked().front();
    score({y});
    for (const std::size_t j : B[i]) {
      const auto tchebycheff = [&](const Xy& point) {
        return std::max(lambda[j][0] * (f(point)[0] - z[0]) / range[0], lambda[j][1] * (f(point)[1] - z[1]) / range[1]);
      };
      if (tchebycheff(y) > tchebycheff(x[j])) continue;
      x[j] = y;
      ++replaced;
    }
  }
  CHECK(replaced > 10);
}
