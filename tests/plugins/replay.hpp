// Runs an optimizer a batch at a time, so that a test can work out each batch with the same random numbers.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "host/catalog.hpp"
#include "host/optimizer.hpp"
#include "support/catch.hpp"

namespace flockfit::replaying {

using Xy = std::array<double, 2>;
using Points = std::vector<Xy>;

/// By rank: the third, the first, the fourth, the second.
inline const Points start{{1, -2}, {3, 0.5}, {-4, 2}, {0.25, 6}};
inline const std::vector<double> start_scores{5, 2, 9, 3};
inline const Xy g = start[1];
inline constexpr double bound = 1000;

/// An optimizer in a box so wide that nothing is clipped, beside a copy of its random stream.
class Replay {
 public:
  explicit Replay(const std::string& name, const OptionValues& options = {{"population", std::int64_t{4}}},
                  host::OptimizerTask task = from_start())
      : optimizer_({name, host::Catalog().load(name), options}, std::move(task), stream_) {}

  static host::OptimizerTask from_start() {
    host::OptimizerTask task{.box = {2, -bound, bound}, .evaluations = 40};
    for (const Xy& x : start) task.starts.insert(task.starts.end(), x.begin(), x.end());
    return task;
  }

  /// Returns whether the batch ends a generation.
  bool expect(const Points& points) {
    const auto batch = optimizer_.ask();
    asked_.assign(batch.points.begin(), batch.points.end());
    REQUIRE(asked_.size() == 2 * points.size());
    for (std::size_t k = 0; k < asked_.size(); ++k) {
      CHECK(asked_[k] == Approx(points[k / 2][k % 2]).epsilon(1e-11).margin(1e-11));
    }
    return batch.ends_generation;
  }

  /// The next batch, whatever it holds.
  Points next() {
    const auto batch = optimizer_.ask();
    asked_.assign(batch.points.begin(), batch.points.end());
    return asked();
  }

  /// The latest batch.
  [[nodiscard]] Points asked() const {
    Points points;
    for (std::size_t k = 0; k < asked_.size(); k += 2) points.push_back({asked_[k], asked_[k + 1]});
    return points;
  }

  void tell(const std::vector<double>& scores, double progress = 0) { optimizer_.tell(asked_, scores, progress); }

  void score_start(double progress) {
    CHECK(expect(start));
    tell(start_scores, progress);
  }

  double r() { return stream_.uniform(); }
  std::size_t pick(std::size_t count, std::vector<std::size_t> except = {}) {
    const std::size_t index = stream_.below(count);
    return std::ranges::count(except, index) == 0 ? index : pick(count, except);
  }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - r()));
    return radius * std::cos(2 * std::numbers::pi * r());
  }

 private:
  Random stream_{7, "equations"};
  host::Optimizer optimizer_;
  std::vector<double> asked_;
};

template <class Coordinate>
Points each_coordinate(Coordinate coordinate, std::size_t count = start.size()) {
  Points points(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < 2; ++j) points[i][j] = coordinate(i, j);
  }
  return points;
}

}  // namespace flockfit::replaying
