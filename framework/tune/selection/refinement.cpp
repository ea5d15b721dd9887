#include "tune/selection/subset_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "search/chain.hpp"

namespace flockfit::tune {
namespace {

/// With fewer evaluations than this, a local search has hardly begun.
constexpr std::size_t least_useful_budget = 10;

bool same_model(const model::Setting& a, const model::Setting& b) {
  return a.gamma == b.gamma && a.values == b.values && a.weights == b.weights;
}

/// The box in which `point` can be tuned without changing its subset. A coordinate stays free if moving it changes the
/// model but not its columns. The encoding may be any plugin, so that is found by trying both ends of each coordinate.
/// The weight of a kept feature is then free if it scales the feature, and a dropped feature's width is fixed.
search::Box box_for_subset(const ModelObjective& objective, search::Point point) {
  const auto setting = [&] { return model::Setting(objective.design(), objective.space().decode(point)); };
  const Indices columns = setting().columns;
  search::Box box = objective.box();
  for (std::size_t j = 0; j < point.size(); ++j) {
    const double held = point[j];
    const bool is_switch = box.kinds[j] == FLOCKFIT_SWITCH;
    if (!is_switch || held > box.thresholds[j]) {
      // With a threshold of 0, nextafter would give a denormal, which the search flushes to 0.
      if (is_switch) box.lower[j] = std::lerp(box.thresholds[j], box.upper[j], 1e-9);
      point[j] = box.lower[j];
      const model::Setting low = setting();
      point[j] = box.upper[j];
      const model::Setting high = setting();
      point[j] = held;
      if (is_switch) box.kinds[j] = FLOCKFIT_REAL;
      if (low.columns == columns && high.columns == columns && !same_model(low, high)) continue;
    }
    box.lower[j] = box.upper[j] = held;
  }
  return box;
}

/// The same candidate, with exactly its features switched on. `point` may have none on, or more than the encoding
/// allows, which decoding repairs.
search::Point with_plain_switches(const CandidateSpace& space, std::span<const double> point) {
  search::Point plain = space.encode(space.decode(point));
  std::copy_n(point.begin(), space.first_feature_coordinate(), plain.begin());
  return plain;
}

}  // namespace

bool has_anything_to_refine(const ModelObjective& objective) {
  if (objective.space().first_feature_coordinate() > 0) return true;
  model::Candidate one_feature = objective.design().start();
  std::fill(one_feature.weights.begin() + 1, one_feature.weights.end(), 0);
  const search::Box box = box_for_subset(objective, objective.space().encode(one_feature));
  return box.lower != box.upper;
}

void add_rivals(const ModelObjective& objective, const search::History& history, std::size_t most, Indices& front) {
  const auto size_of = [&](std::size_t index) { return history.values_of(index)[1]; };
  const auto subset_of = [&](std::size_t index) {
    return objective.space().decode(history.point(index)).kept_features();
  };
  std::map<double, double> best_of_size;
  std::set<Indices> listed;
  for (const std::size_t member : front) {
    best_of_size[size_of(member)] = history.score(member);
    listed.insert(subset_of(member));
  }
  Indices order = data::positions(0, history.size());
  std::erase_if(order, [&](std::size_t index) { return !best_of_size.contains(size_of(index)); });
  std::ranges::stable_sort(order, {},
                           [&](std::size_t index) { return history.score(index) - best_of_size[size_of(index)]; });
  for (auto next = order.begin(); next != order.end() && front.size() < most; ++next) {
    if (listed.insert(subset_of(*next)).second) front.push_back(*next);
  }
}

Stop refine_each(search::Search& search, const ModelObjective& objective, search::Stage stage, const Indices& subsets) {
  const std::size_t served = std::clamp<std::size_t>(stage.limits.evaluations / least_useful_budget, 1, subsets.size());
  const Limits whole = stage.limits;
  return search::take_turns(search, whole, served, [&](std::size_t turn, const Limits& share) {
    stage.limits = share;
    stage.starts = {with_plain_switches(objective.space(), search.history().point(subsets[turn]))};
    stage.box = box_for_subset(objective, stage.starts.front());
    stage.scalarize = [](std::span<const double> values) { return values.front(); };
    const Stop stop = search.run(stage);
    return stop == Stop::nothing_to_search ? Stop::converged : stop;
  });
}

}  // namespace flockfit::tune
