#include "search/pareto/front_search.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/optimizer.hpp"
#include "search/pareto/archive.hpp"
#include "search/pareto/scalarization.hpp"

namespace flockfit::search {
namespace {

using Members = std::vector<std::size_t>;

Point values_in_units(const Search& search, std::size_t index) {
  Point values(search.history().objectives);
  for (std::size_t k = 0; k < values.size(); ++k) {
    values[k] = search.history().values_of(index)[k] / search.objective().unit(k);
  }
  return values;
}

/// The `most` members with the lowest rank(position in `front`), in that order.
template <class Rank>
std::vector<Point> starts_by(const History& history, const Members& front, std::size_t most, const Rank& rank) {
  std::vector<std::pair<double, std::size_t>> ranked;
  for (std::size_t i = 0; i < front.size(); ++i) ranked.emplace_back(rank(i), front[i]);
  std::ranges::sort(ranked);
  std::vector<Point> starts;
  for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) {
    const auto point = history.point(ranked[i].second);
    starts.emplace_back(point.begin(), point.end());
  }
  return starts;
}

/// A population takes as many starts as it has room for, so any first few are spread along the front.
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
  // A gradient is that of the first objective, so that is what its optimizer is told. The function picks its start.
  if (std::ranges::any_of(stage.optimizers, host::needs_gradients)) stage.scalarize = nullptr;
  return search.run(stage);
}

/// A larger budget buys both more scalarizations and longer ones.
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
    // The last turn returns to the first objective's end, which is the one that users look at.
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
