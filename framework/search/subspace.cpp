#include "search/subspace.hpp"

#include <algorithm>

#include "search/integers.hpp"

namespace flockfit::search {

Subspace::Subspace(const Box& whole, bool rounds)
    : whole_(whole), rounds_(rounds && std::ranges::count(whole.kinds, FLOCKFIT_INTEGER) > 0) {
  for (std::size_t j = 0; j < whole.dimensions(); ++j) {
    if (whole.width(j) == 0) continue;
    free_.push_back(j);
    const double margin = rounds && whole.kinds[j] == FLOCKFIT_INTEGER ? 0.5 : 0;
    box_.add(whole.lower[j] - margin, whole.upper[j] + margin, whole.kinds[j], whole.thresholds[j]);
  }
}

void Subspace::expand(std::span<const double> free, std::vector<double>& out) const {
  const std::size_t before = out.size();
  if (free_.size() == whole_.dimensions()) {
    out.insert(out.end(), free.begin(), free.end());
  } else {
    for (auto value = free.begin(); value != free.end();) {
      const auto point = out.insert(out.end(), whole_.lower.begin(), whole_.lower.end());
      for (const std::size_t j : free_) point[j] = *value++;
    }
  }
  if (rounds_) round_integers(whole_, std::span(out).subspan(before));
}

void Subspace::reduce(std::span<const double> whole, std::vector<double>& out) const {
  for (std::size_t first = 0; first < whole.size(); first += whole_.dimensions()) {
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
