#include "data/series/zone.hpp"

#include <algorithm>
#include <cmath>

namespace flockfit::data {

double Zone::offset_at(double time) const {
  if (empty()) return 0;
  return (std::ranges::upper_bound(changes.begin() + 1, changes.end(), time, {}, &Change::time) - 1)->offset;
}

double Zone::to_utc(double local) const {
  if (empty()) return local;
  const auto comes_before = [](double time, const Change& change) { return time < change.time + change.offset; };
  return local - (std::upper_bound(changes.begin() + 1, changes.end(), local, comes_before) - 1)->offset;
}

Zone Zone::amended(std::span<const double> times, std::span<const double> offsets, const Indices& rows) const {
  Zone merged;
  const auto add = [&](Change change) {
    if (merged.empty() || (change.offset != merged.changes.back().offset && change.time > merged.changes.back().time)) {
      merged.changes.push_back(change);
    }
  };
  auto own = changes.begin();
  bool has_begun = false;
  for (const std::size_t row : rows) {
    if (std::isnan(offsets[row])) continue;
    for (; own != changes.end() && own->time <= times[row]; ++own) {
      if (!has_begun && own->time < times[row]) add(*own);
    }
    has_begun = true;
    add({times[row], offsets[row]});
  }
  std::for_each(own, changes.end(), add);
  return merged;
}

}  // namespace flockfit::data
