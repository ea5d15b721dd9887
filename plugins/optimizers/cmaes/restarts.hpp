#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <deque>
#include <flockfit/search.hpp>
#include <vector>

/// Tells from the scores when a run of CMA-ES has ended. The rules and their names are those of the `cma` package.
class ScoreWatch {
 public:
  ScoreWatch(double dimensions, double lambda, double tolerance)
      : tolerance_(tolerance),
        recent_length_(static_cast<std::size_t>(10 + 30 * dimensions / lambda)),
        least_generations_(dimensions * (5 + 100 / lambda)),
        least_window_(static_cast<std::size_t>((100 + 100 * std::pow(dimensions, 1.5) / lambda) / 10)) {}

  /// Takes each generation with its ranking.
  bool ended(const flockfit::sdk::Population& offspring, const std::vector<std::size_t>& order) {
    const auto score = [&](std::size_t rank) { return offspring[order[rank]].score; };
    const double range = score(order.size() - 1) - score(0);
    // An objective whose values are all tiny would otherwise count as solved from the start.
    if (++generations_ == 1 && range < 1) tolerance_ *= range;

    // tolflatfitness
    flat_ = score(0) == score(3 * order.size() / 4) ? flat_ + 1 : 0;
    if (flat_ > 1) return true;

    // tolfun and tolfunhist
    recent_.push_back(score(0));
    if (recent_.size() > recent_length_) recent_.pop_front();
    const auto [low, high] = std::ranges::minmax(recent_);
    if (range < tolerance_ && high - low < tolerance_) return true;
    if (recent_.size() >= 10 && high - low < tolerance_ / 10) return true;

    // tolstagnation, from every fifth generation
    if (generations_ % 5 != 0) return false;
    bests_.push_back(score(0));
    medians_.push_back(score(order.size() / 2));
    return static_cast<double>(generations_) > least_generations_ && stagnates(bests_) && stagnates(medians_);
  }

 private:
  /// Whether the median of the latest window is no better than that of the window before it.
  [[nodiscard]] bool stagnates(const std::vector<double>& history) const {
    const std::size_t window = std::max(least_window_, history.size() / 10);
    if (history.size() <= std::max<std::size_t>(100, 2 * window)) return false;
    const auto median_before = [&](std::size_t end) {
      std::vector<double> part(history.data() + end - window, history.data() + end);
      const auto middle = part.begin() + static_cast<std::ptrdiff_t>(window / 2);
      std::ranges::nth_element(part, middle);
      return *middle;
    };
    return median_before(history.size()) >= median_before(history.size() - window);
  }

  double tolerance_;
  std::size_t recent_length_;
  double least_generations_;
  std::size_t least_window_;
  std::size_t generations_ = 0;
  std::size_t flat_ = 0;
  std::deque<double> recent_;
  std::vector<double> bests_;
  std::vector<double> medians_;
};
