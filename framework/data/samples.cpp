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
  part.weights = picked(weights, chosen);
  return part;
}

std::size_t Samples::target_count() const {
  if (steps.empty()) return size();
  std::vector<double> sorted = times;
  std::ranges::sort(sorted);
  return std::unique(sorted.begin(), sorted.end()) - sorted.begin();
}

Indices classes_of(const Matrix& indicators) {
  Indices classes(indicators.rows(), indicators.cols());
  for (Eigen::Index j = 0; j < indicators.cols(); ++j) {
    for (Eigen::Index row = 0; row < indicators.rows(); ++row) {
      if (indicators(row, j) == 1) classes[row] = j;
    }
  }
  return classes;
}

Matrix indicators_of(const std::vector<double>& classes, std::size_t count) {
  return Matrix::NullaryExpr(classes.size(), count, [&](Eigen::Index row, Eigen::Index j) {
    return classes[row] == static_cast<double>(j) ? 1.0 : 0.0;
  });
}

Vector target_codes(const Matrix& y) {
  if (y.cols() == 1) return y;
  const Indices classes = classes_of(y);
  return Vector::NullaryExpr(y.rows(), [&](Eigen::Index row) { return static_cast<double>(classes[row]); });
}

Indices positions(std::size_t first, std::size_t end) {
  Indices all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

}  // namespace flockfit::data
