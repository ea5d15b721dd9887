#include "search/pareto/front_search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "host/optimizer.hpp"
#include "search/pareto/archive.hpp"

namespace flockfit::search {
namespace {

using Members = std::vector<std::size_t>;

/// Weights that sum to 1. They come from a Kronecker sequence, so any number of turns covers the simplex evenly.
std::vector<double> spread_weights(std::size_t objectives, std::size_t turn) {
  std::vector<double> cuts{1};
  for (std::size_t k = 1; k < objectives; ++k) {
    cuts.push_back(std::fmod(0.5 + static_cast<double>(turn) * std::sqrt(static_cast<double>(k * k + 1)), 1.0));
  }
  std::ranges::sort(cuts);
  std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
  return cuts;
}

/// Turns several objectives into one, whose minimum lies on a part of the front that depends on the turn.
///
/// The first turns find the front's extreme points, one for each objective. Later ones use the augmented Chebyshev
/// distance, which unlike a weighted sum also reaches the concave parts of a front.
class Scalarization {
 public:
  /// `front` holds the values of the undominated points so far, which tell the objectives' ranges.
  Scalarization(std::size_t objectives, std::size_t turn, const std::vector<std::vector<double>>& front)
      : seeks_extreme_(turn < objectives),
        weights_(objectives, 0.0),
        lowest_(objectives, 0.0),
        ranges_(objectives, 1.0) {
    if (seeks_extreme_) {
      weights_[turn] = 1;
    } else {
      weights_ = spread_weights(objectives, turn - objectives);
    }
    for (std::size_t k = 0; k < objectives && !front.empty(); ++k) {
      const auto ends =
          std::ranges::minmax_element(front, {}, [k](const std::vector<double>& point) { return point[k]; });
      lowest_[k] = (*ends.min)[k];
      if ((*ends.max)[k] > lowest_[k]) ranges_[k] = (*ends.max)[k] - lowest_[k];
    }
  }

  [[nodiscard]] double operator()(std::span<const double> values) const {
    // The reference point lies a little below the lowest values so far, since the search may yet improve on them.
    constexpr double margin = 0.1;
    // Without the augmentation term, a dominated point can tie with the one that dominates it.
    const double augmentation = seeks_extreme_ ? 1e-4 : 1e-2;
    double sum = 0;
    double weighted_sum = 0;
    double largest = std::numeric_limits<double>::lowest();
    for (std::size_t k = 0; k < values.size(); ++k) {
      const double distance = (values[k] - lowest_[k]) / ranges_[k] + margin;
      sum += distance;
      weighted_sum += weights_[k] * distance;
      largest = std::max(largest, weights_[k] * distance);
    }
    return (seeks_extreme_ ? weighted_sum : largest) + augmentation * sum;
  }

 private:
  bool seeks_extreme_;
  std::vector<double> weights_;
  std::vector<double> lowest_;
  std::vector<double> ranges_;
};

Point values_in_units(const Search& search, std::size_t index) {
  Point values(search.history().objectives);
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = search.history().values_of(index)[k] / search.objective().unit(k);
  }
  return values;
}

/// The points of at most `most` members of the front, sorted by rank(i), where i is the member's index in `front`.
template <class Rank>
std::vector<Point> starts_by(const History& history, const Members& front, std::size_t most, const Rank& rank) {
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t i = 0; i < front.size(); ++i) ranked.emplace_back(rank(i), front[i]);
  std::ranges::sort(ranked);
  std::vector<Point> starts;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i)
    starts.push_back(history.copy_of_point(ranked[i].second));
  return starts;
}

/// A population may take only the first few starts, so they are in golden-ratio order, which spreads those few along
/// the front.
Stop run_on_all_objectives(Search& search, Stage stage) {
  constexpr std::size_t most_starts = 100;
  stage.starts = starts_by(search.history(), undominated(search.history()), most_starts,
                           [](std::size_t i) { return std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0); });
  return search.run(stage);
}

Stop run_on_one_function(Search& search, Stage stage, const Members& front) {
  // Few, so that most of a swarm is drawn afresh and can still explore.
  constexpr std::size_t most_starts = 5;
  stage.starts = starts_by(search.history(), front, most_starts,
                           [&](std::size_t i) { return stage.scalarize(values_in_units(search, front[i])); });
  // Only the first objective has a gradient. So a gradient optimizer minimizes that, and `scalarize` only picks its
  // start.
  if (stage.needs_gradients()) stage.scalarize = nullptr;
  return search.run(stage);
}

/// The number of scalarizations grows with the square root of the budget, and so does the length of each.
std::size_t count_turns(const Limits& limits) {
  constexpr std::size_t typical_population = 20;
  const std::size_t budget = limits.generations > 0 ? limits.generations * typical_population : limits.evaluations;
  return std::max<std::size_t>(1, static_cast<std::size_t>(std::sqrt(static_cast<double>(budget)) / 5));
}

Stop run_scalarizations(Search& search, Stage stage) {
  const Limits whole = stage.limits;
  const std::size_t turns = count_turns(whole);
  return take_turns(search, whole, turns, [&](std::size_t turn, const Limits& share) {
    const Members front = undominated(search.history());
    std::vector<Point> values;
    for (const std::size_t member : front) values.push_back(values_in_units(search, member));
    // The last turn minimizes the first objective again, since that is the end of the front that users look at.
    stage.scalarize = Scalarization(search.history().objectives, turn + 1 == turns ? 0 : turn, values);
    stage.limits = share;
    return run_on_one_function(search, stage, front);
  });
}

}  // namespace

Stop run_front_stage(Search& search, Stage stage) {
  const bool native = std::ranges::all_of(stage.optimizers, host::takes_several_objectives);
  return native ? run_on_all_objectives(search, std::move(stage)) : run_scalarizations(search, std::move(stage));
}

Stop run_scalarized_stage(Search& search, Stage stage) {
  return run_on_one_function(search, std::move(stage), undominated(search.history()));
}

Stop search_front(Search& search, const Chain& chain, const Limits& limits) {
  return run_stages(search, chain, limits, [&](Stage stage) { return run_front_stage(search, std::move(stage)); });
}

}  // namespace flockfit::search
