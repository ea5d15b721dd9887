// The parts that variants of differential evolution share.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <flockfit/random.hpp>
#include <flockfit/search.hpp>
#include <optional>
#include <utility>
#include <vector>

namespace flockfit::sdk {

/// Binomial crossover. Coordinate j of `trial` is `mutant(j)` with the chance `CR`, and otherwise the parent's. One
/// random coordinate is always the mutant's. Returns the number of coordinates that were taken from the mutant.
template <class Mutant>
std::size_t binomial_crossover(Point& trial, const Point& parent, double CR, Random& random, Mutant mutant) {
  trial.resize(parent.size());
  const std::size_t always_crossed = random.below(parent.size());
  std::size_t crossed = 0;
  for (std::size_t j = 0; j < parent.size(); ++j) {
    if (random.chance(CR) || j == always_crossed) {
      trial[j] = mutant(j);
      ++crossed;
    } else {
      trial[j] = parent[j];
    }
  }
  return crossed;
}

/// The same for a mutant vector that is already computed, which is faster when CR is high. `trial` must be a different
/// vector from `parent` and `mutant`.
inline void binomial_crossover(Point& trial, const Point& parent, double CR, Random& random, const Point& mutant) {
  trial.resize(parent.size());
  const std::size_t always_crossed = random.below(parent.size());
  random.fill_uniform(trial);
  // Indexing avoids a branch that the processor could not predict.
  const std::array sources{parent.data(), mutant.data()};
  for (std::size_t j = 0; j < trial.size(); ++j) trial[j] = sources[trial[j] < CR ? 1 : 0][j];
  trial[always_crossed] = mutant[always_crossed];
}

/// The external archive of JADE and SHADE: parents that their trials replaced, kept for use in difference vectors.
class ParentArchive {
 public:
  void add(Point parent) { points_.push_back(std::move(parent)); }

  /// Removes random points until at most `capacity` are left.
  void trim(std::size_t capacity, Random& random) {
    while (points_.size() > capacity) {
      std::swap(points_[random.below(points_.size())], points_.back());
      points_.pop_back();
    }
  }

  [[nodiscard]] std::size_t size() const { return points_.size(); }
  [[nodiscard]] const Point& operator[](std::size_t i) const { return points_[i]; }

 private:
  std::vector<Point> points_;
};

/// The values of a parameter, such as F or CR, that led to better trials in one generation.
class Successes {
 public:
  /// `gain` is the parent's score minus the trial's. The value is ignored unless the gain is positive and finite.
  void add(double value, double gain) {
    if (gain > 0 && std::isfinite(gain)) entries_.push_back({value, gain});
  }

  /// The weighted Lehmer mean, sum(gain * value^2) / sum(gain * value). It is 0 if all values are 0, and empty if none
  /// was added.
  [[nodiscard]] std::optional<double> lehmer_mean() const {
    if (entries_.empty()) return std::nullopt;
    // Gains are taken relative to the largest, so that the sums neither overflow nor vanish.
    const double largest = std::ranges::max(entries_, {}, &Entry::gain).gain;
    double squares = 0;
    double sum = 0;
    for (const Entry& entry : entries_) {
      const double weighted = entry.gain / largest * entry.value;
      squares += weighted * entry.value;
      sum += weighted;
    }
    return sum > 0 ? squares / sum : 0;
  }

 private:
  struct Entry {
    double value;
    double gain;
  };

  std::vector<Entry> entries_;
};

/// The linear population size reduction of L-SHADE: the size falls to 4 as the budget is spent.
class LinearReduction {
 public:
  /// A `first` of 0 means `per_dimension` members for each dimension.
  LinearReduction(const Search& search, std::size_t first, std::size_t per_dimension)
      : first_(first > 0 ? first : per_dimension * search.dimensions()) {
    // Members beyond the budget would take memory and never be scored.
    if (search.evaluations() > 0) first_ = std::min(first_, search.evaluations());
    first_ = std::max(first_, last);
  }

  [[nodiscard]] std::size_t first() const { return first_; }

  /// The size at this `Search::progress`. It is not rounded, since papers round it in different ways.
  [[nodiscard]] double at(double progress) const {
    return std::lerp(static_cast<double>(first_), static_cast<double>(last), std::min(progress, 1.0));
  }

  static constexpr std::size_t last = 4;

 private:
  std::size_t first_;
};

}  // namespace flockfit::sdk
