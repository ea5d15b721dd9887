#include "search/pareto/archive.hpp"

#include <iterator>
#include <limits>
#include <map>

namespace flockfit::search {
namespace {

/// The area that points dominate in their first two values, as they are added one by one.
class Staircase {
 public:
  Staircase(double right, double top) : right_(right), top_(top) {}

  void add(double x, double y) {
    auto next = steps_.upper_bound(x);
    double level = next == steps_.begin() ? top_ : std::prev(next)->second;
    if (level <= y) return;
    double from = x;
    for (; next != steps_.end() && next->second >= y; next = steps_.erase(next)) {
      area_ += (next->first - from) * (level - y);
      from = next->first;
      level = next->second;
    }
    area_ += ((next == steps_.end() ? right_ : next->first) - from) * (level - y);
    steps_[x] = y;
  }

  [[nodiscard]] double area() const { return area_; }

 private:
  double right_;
  double top_;
  std::map<double, double> steps_;
  double area_ = 0;
};

}  // namespace

std::vector<std::size_t> undominated(const History& history) {
  ParetoArchive<std::size_t> archive;
  for (std::size_t index = 0; index < history.size(); ++index) {
    if (history.violation(index) == 0) archive.offer(history.values_of(index), index);
  }
  if (archive.items().empty() && history.size() > 0) archive.offer(history.values_of(history.best), history.best);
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
  Staircase staircase(reference.front(), reference.back());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double height = (i + 1 < points.size() ? points[i + 1].back() : top) - points[i].back();
    if (reference.size() == 2) {
      staircase.add(points[i][0], points[i][1]);
      volume += height * staircase.area();
      continue;
    }
    const std::vector<double> projected(points[i].begin(), points[i].end() - 1);
    std::erase_if(below, [&](const std::vector<double>& other) { return sdk::covers(projected, other); });
    below.push_back(projected);
    if (height > 0) volume += height * hypervolume(below, reference);
  }
  return volume;
}

double igd(const std::vector<std::vector<double>>& points, const std::vector<std::vector<double>>& true_front) {
  double sum = 0;
  for (const std::vector<double>& target : true_front) {
    double nearest = std::numeric_limits<double>::infinity();
    // Walks away from the target until the first value alone is further off than the nearest point.
    const auto scan = [&](auto point, auto end) {
      for (; point != end && (point->front() - target[0]) * (point->front() - target[0]) < nearest; ++point) {
        double squared = 0;
        for (std::size_t k = 0; k < target.size(); ++k)
          squared += ((*point)[k] - target[k]) * ((*point)[k] - target[k]);
        nearest = std::min(nearest, squared);
      }
    };
    const auto middle = std::ranges::partition_point(points, [&](const auto& point) { return point[0] < target[0]; });
    scan(middle, points.end());
    scan(std::make_reverse_iterator(middle), points.rend());
    sum += std::sqrt(nearest);
  }
  return sum / static_cast<double>(true_front.size());
}

}  // namespace flockfit::search
