// The options `start` and `opposition`, which the SDK gives to population optimizers.
#include <cstdint>
#include <flockfit/chaos.hpp>
#include <utility>

#include "replay.hpp"

using namespace flockfit;
using namespace flockfit::replaying;

TEST_CASE("a chaotic start follows one orbit for each coordinate, after the points that were handed on") {
  const std::string map = GENERATE("logistic", "tent");
  const std::string name = GENERATE("de", "gwo", "nsga2");
  Replay replay(name, {{"population", std::int64_t{9}}, {"start", map}});
  Xy z{};
  replay.expect(each_coordinate(
      [&](std::size_t i, std::size_t j) {
        if (i < 4) return start[i][j];
        const double tent = std::min(z[j] / 0.7, (1 - z[j]) / 0.3);
        z[j] = i == 4 ? replay.r() : map == "tent" ? tent : 4 * z[j] * (1 - z[j]);
        return bound * (2 * z[j] - 1);
      },
      9));
}

TEST_CASE("an orbit that reaches 1 starts afresh") {
  // As uniform numbers, these are 0.5 and 0.25.
  std::uint64_t next = std::uint64_t{1} << 63;
  const flockfit_random stream{sizeof(flockfit_random), &next, [](void* state) {
                                 auto& bits = *static_cast<std::uint64_t*>(state);
                                 return std::exchange(bits, bits / 2);
                               }};
  sdk::Random random(stream);
  sdk::chaos::Orbit orbit(sdk::chaos::logistic);
  for (const double z : {0.5, 0.25, 0.75}) CHECK(orbit.next(random) == z);
}

TEST_CASE("opposition scores the mirrored points once, and keeps the better half") {
  host::OptimizerTask task = Replay::from_start();
  task.box = {2, -10, 20};
  // Without any pull, particles stay where they are.
  Replay replay("pso", {{"population", std::int64_t{4}}, {"opposition", true}, {"c1", 0.0}, {"c2", 0.0}}, task);
  const Points all =
      each_coordinate([](std::size_t i, std::size_t j) { return i < 4 ? start[i][j] : 10 - start[i - 4][j]; }, 8);
  CHECK(replay.expect(all));
  replay.tell({5, 2, 9, 3, 8, 1, 7, 4});
  replay.expect({all[5], all[1], all[3], all[7]});
}

TEST_CASE("with several objectives, opposition keeps the undominated points") {
  const OptionValues options{
      {"population", std::int64_t{2}}, {"opposition", true}, {"c1", 0.0}, {"c2", 0.0}, {"mutation", 0.0}};
  Replay replay("mopso", options, {.box = {2, -9, 9}, .objectives = 2, .evaluations = 40, .starts = {1, 2, 3, 4}});
  replay.expect({{1, 2}, {3, 4}, {-1, -2}, {-3, -4}});
  replay.tell({1, 5, 2, 6, 10, 2, 9, 1});
  replay.expect({{1, 2}, {-3, -4}});
}
