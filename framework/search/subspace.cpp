#include "search/subspace.hpp"

#include <algorithm>

namespace flockfit::search {

Subspace::Subspace(const Box& whole) : fixed_(whole.lower) {
  for (std::size_t j = 0; j < whole.dimensions(); ++j) {
    if (whole.width(j) == 0) continue;
    free_.push_back(j);
    box_.add(whole.lower[j], whole.upper[j], whole.kinds[j], whole.thresholds[j]);
  }
}

void Subspace::expand(std::span<const double> free, std::vector<double>& out) const {
  if (free_.size() == fixed_.size()) {
    out.insert(out.end(), free.begin(), free.end());
    return;
  }
  for (auto value = free.begin(); value != free.end();) {
    const auto point = out.insert(out.end(), fixed_.begin(), fixed_.end());
    for (const std::size_t j : free_) point[j] = *value++;
  }
}

void Subspace::reduce(std::span<const double> whole, std::vector<double>& out) const {
  for (std::size_t first = 0; first < whole.size(); first += fixed_.size()) {
    for (const std::size_t j : free_) out.push_back(whole[first + j]);
  }
}

Point Subspace::project(std::span<const double> whole) const {
  Point point;
  reduce(whole, point);
  for (std::size_t j = 0; j < point.size(); ++j) point[j] = std::clamp(point[j], box_.lower[j], box_.upper[j]);
  return point;
}

}  // namespace flockfit::search
