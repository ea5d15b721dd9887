#include "search/pareto/archive.hpp"

namespace flockfit::search {

std::vector<std::size_t> undominated(const History& history) {
  ParetoArchive<std::size_t> archive;
  for (std::size_t index = 0; index < history.size(); ++index) archive.offer(history.values_of(index), index);
  return archive.items();
}

// Slices the volume along the last objective. A slice's area is the hypervolume, in the others, of the points below it.
double hypervolume(std::vector<std::vector<double>> points, std::vector<double> reference) {
  std::erase_if(points, [&](const std::vector<double>& point) { return !sdk::covers(point, reference); });
  std::ranges::sort(points, {}, [](const std::vector<double>& point) { return point.back(); });
  const double top = reference.back();
  reference.pop_back();
  if (reference.empty()) return points.empty() ? 0 : top - points.front().back();

  double volume = 0;
  std::vector<std::vector<double>> below;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::vector<double> projected(points[i].begin(), points[i].end() - 1);
    std::erase_if(below, [&](const std::vector<double>& other) { return sdk::covers(projected, other); });
    below.push_back(projected);
    const double height = (i + 1 < points.size() ? points[i + 1].back() : top) - points[i].back();
    if (height > 0) volume += height * hypervolume(below, reference);
  }
  return volume;
}

}  // namespace flockfit::search
