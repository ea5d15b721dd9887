#include "data/samples.hpp"

#include <algorithm>
#include <numeric>

namespace flockfit::data {

Samples Samples::subset(const Indices& chosen) const {
  Samples part{
      .x = Matrix(chosen.size(), x.cols()), .y = Matrix(chosen.size(), y.cols()), .offset = Vector(chosen.size())};
  for (Eigen::Index column = 0; column < x.cols(); ++column) {
    for (std::size_t row = 0; row < chosen.size(); ++row) part.x(row, column) = x(chosen[row], column);
  }
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    part.y.row(row) = y.row(chosen[row]);
    part.offset[row] = offset[chosen[row]];
  }
  part.rows = picked(rows, chosen);
  part.groups = picked(groups, chosen);
  part.times = picked(times, chosen);
  part.origins = picked(origins, chosen);
  part.steps = picked(steps, chosen);
  return part;
}

std::size_t Samples::target_count() const {
  if (steps.empty()) return size();
  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  return std::unique(sorted.begin(), sorted.end()) - sorted.begin();
}

Indices positions(std::size_t first, std::size_t end) {
  Indices all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

}  // namespace flockfit::data
