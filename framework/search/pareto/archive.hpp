#pragma once

#include <algorithm>
#include <cmath>
#include <flockfit/pareto.hpp>
#include <span>
#include <vector>

#include "search/history.hpp"

namespace flockfit::search {

/// The undominated items among those offered, by rising first value. Of equal items, the earliest stays.
template <class Item>
class ParetoArchive {
 public:
  /// Returns whether the item was admitted. A failure, whose values are infinite, never is.
  bool offer(std::span<const double> values, Item item) {
    if (!std::isfinite(values.front())) return false;
    const auto place = std::ranges::partition_point(
        values_, [&](const auto& member) { return !std::ranges::lexicographical_compare(values, member); });
    // Only a member that sorts earlier can dominate. With two objectives, the nearest one does if any does.
    const auto first = values.size() <= 2 && place != values_.begin() ? place - 1 : values_.begin();
    if (std::any_of(first, place, [&](const auto& member) { return sdk::covers(member, values); })) return false;

    const auto position = place - values_.begin();
    for (auto later = std::ssize(values_); later-- > position;) {
      if (!sdk::covers(values, values_[later])) continue;
      values_.erase(values_.begin() + later);
      items_.erase(items_.begin() + later);
    }
    values_.emplace(values_.begin() + position, values.begin(), values.end());
    items_.insert(items_.begin() + position, std::move(item));
    return true;
  }

  [[nodiscard]] const std::vector<Item>& items() const { return items_; }
  [[nodiscard]] const std::vector<std::vector<double>>& values() const { return values_; }

 private:
  std::vector<std::vector<double>> values_;
  std::vector<Item> items_;
};

/// The indices of a history's undominated feasible points. If none is feasible, that of the one with least violation.
[[nodiscard]] std::vector<std::size_t> undominated(const History& history);

/// The volume that the points dominate, up to `reference`.
[[nodiscard]] double hypervolume(std::vector<std::vector<double>> points, std::vector<double> reference);

/// The inverted generational distance: the mean, over the points of the true front, of the distance to the nearest of
/// `points`. Those are sorted by their first value, as in an archive. It is infinite if there are none.
[[nodiscard]] double igd(const std::vector<std::vector<double>>& points,
                         const std::vector<std::vector<double>>& true_front);

}  // namespace flockfit::search
