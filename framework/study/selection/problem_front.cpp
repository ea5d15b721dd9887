#include "study/selection/problem_front.hpp"

#include <algorithm>

#include "search/pareto/front.hpp"

namespace flockfit::study {
namespace {

/// A tenth of the front's extent beyond its worst values, so that its ends count too.
std::vector<double> reference_point(const std::vector<std::vector<double>>& front) {
  std::vector<double> reference;
  for (std::size_t k = 0; k < front.front().size(); ++k) {
    const auto ends = std::ranges::minmax_element(front, {}, [k](const auto& values) { return values[k]; });
    reference.push_back((*ends.max)[k] + ((*ends.max)[k] - (*ends.min)[k]) / 10);
  }
  return reference;
}

}  // namespace

void extend_front(report::ProblemResult& result, const search::History& history) {
  search::History both{.dimensions = history.dimensions, .objectives = history.objectives};
  const auto add = [&](std::span<const double> point, std::span<const double> values) {
    both.origins.emplace_back();
    both.points.insert(both.points.end(), point.begin(), point.end());
    both.values.insert(both.values.end(), values.begin(), values.end());
  };
  for (std::size_t i = 0; i < result.front_points.size(); ++i) add(result.front_points[i], result.front_values[i]);
  for (const std::size_t member : search::undominated(history)) add(history.point(member), history.values_of(member));

  result.front_points.clear();
  result.front_values.clear();
  for (const std::size_t member : search::undominated(both)) {
    result.front_points.emplace_back(both.point(member).begin(), both.point(member).end());
    result.front_values.emplace_back(both.values_of(member).begin(), both.values_of(member).end());
  }
  // The time that it takes grows as the front's size to the power of the objectives' number, less one.
  constexpr std::size_t most_objectives = 3;
  if (result.front_values.empty() || history.objectives > most_objectives) return;
  result.reference = reference_point(result.front_values);
  result.hypervolume = search::hypervolume(result.front_values, result.reference);
}

}  // namespace flockfit::study
