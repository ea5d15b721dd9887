#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "support/catch.hpp"

using namespace flockfit;

TEST_CASE("nested loops visit every index once and leave the outer body's thread alone") {
  const Executor executor(GENERATE(1, 2, 5));
  std::vector<int> visits(40 * 30);
  std::atomic<int> disturbed = 0;
  parallel_for(40, [&](std::size_t outer) {
    thread_local std::size_t mine;
    mine = outer;
    parallel_for(30, [&](std::size_t inner) { ++visits[outer * 30 + inner]; });
    disturbed += mine != outer;
  });
  CHECK(std::ranges::count(visits, 1) == 1200);
  CHECK(disturbed == 0);
}

TEST_CASE("a loop throws what its lowest failing index threw") {
  const Executor executor(GENERATE(1, 4));
  const auto body = [](std::size_t index) {
    if (index >= 7) throw Failure("index {}", index);
  };
  CHECK_THROWS_WITH(parallel_for(100, body), "index 7");
  CHECK_THROWS_WITH(parallel_for_at_most(100, 2, body), "index 7");
}

TEST_CASE("a bounded loop keeps to its bound, and is a parallel loop on any number of threads") {
  const Executor executor(GENERATE(1, 5));
  const std::size_t at_once = GENERATE(0, 1, 2);
  std::atomic<std::size_t> running = 0;
  std::vector<int> as_promised(200);
  parallel_for_at_most(as_promised.size(), at_once, [&](std::size_t index) {
    as_promised[index] += ++running <= std::max<std::size_t>(at_once, 1) && inside_parallel_loop();
    parallel_for(3, [](std::size_t) { std::this_thread::yield(); });
    --running;
  });
  CHECK(std::ranges::count(as_promised, 1) == 200);
}
