#pragma once

#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "search/minimize.hpp"

namespace flockfit::testing {

/// The squared distance from (0.3, 0.3, ...), which counts its calls.
class Bowl : public search::Objective {
 public:
  explicit Bowl(std::size_t dimensions = 3) : box_(dimensions, -1, 1) {}

  [[nodiscard]] const search::Box& box() const override { return box_; }

  void score(std::span<const double> points, std::span<double> values, std::span<double>) const override {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::this_thread::sleep_for(delay);
      const auto point = points.subspan(i * box_.dimensions(), box_.dimensions());
      values[i] = point[0] > fails_above ? std::nan("") : floor;
      for (const double x : point) values[i] += (x - 0.3) * (x - 0.3);
      ++calls;
    }
  }

  double floor = 0;
  double fails_above = 1;
  std::chrono::microseconds delay{0};
  mutable std::atomic<std::size_t> calls = 0;

 private:
  search::Box box_;
};

struct Attempt {
  std::string chain;
  Limits limits;
  IslandOptions islands;
  search::Services services;
  std::uint64_t seed = 1;
};

inline search::Minimum minimum_of(const search::Objective& objective, const Attempt& attempt) {
  const search::MinimizePlan plan({attempt.seed, attempt.chain, attempt.limits, attempt.islands}, host::Catalog(),
                                  objective);
  return search::minimize(objective, plan, {"bowl", attempt.seed, attempt.services});
}

inline search::History history_of(const search::Objective& objective, const Attempt& attempt) {
  return minimum_of(objective, attempt).history;
}

}  // namespace flockfit::testing
