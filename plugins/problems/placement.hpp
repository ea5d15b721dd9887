#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <flockfit/random.hpp>
#include <span>
#include <utility>
#include <vector>

#include "arithmetic.hpp"

namespace flockfit::problems {

/// A square matrix, as a list of its columns.
using Columns = std::vector<std::vector<double>>;

inline void add_multiple(double factor, Coordinates column, std::span<double> sum) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * column[i];
}

/// A uniformly random orthogonal matrix, by Gram-Schmidt orthogonalization of Gaussian columns.
inline Columns random_rotation(std::size_t dimensions, sdk::Random& random) {
  Columns columns;
  while (columns.size() < dimensions) {
    std::vector<double> column(dimensions);
    for (double& entry : column) entry = random.normal();
    for (const auto& earlier : columns) add_multiple(-dot(earlier, column), earlier, column);
    const double length = std::sqrt(squared_norm(column));
    for (double& entry : column) entry /= length;
    columns.push_back(std::move(column));
  }
  return columns;
}

/// A point in the middle 80% of the box from -bound to bound.
inline std::vector<double> random_shift(std::size_t dimensions, double bound, sdk::Random& random) {
  std::vector<double> shift(dimensions);
  for (double& coordinate : shift) coordinate = random.uniform(-0.8 * bound, 0.8 * bound);
  return shift;
}

/// z = M (x - o), with the shift o and the matrix M.
struct Placement {
  std::vector<double> shift;
  /// Empty if there is no rotation.
  Columns matrix = {};

  void place(Coordinates x, std::span<double> z) const {
    if (matrix.empty()) {
      for (std::size_t j = 0; j < z.size(); ++j) z[j] = x[j] - shift[j];
      return;
    }
    std::ranges::fill(z, 0.0);
    for (std::size_t j = 0; j < z.size(); ++j) add_multiple(x[j] - shift[j], matrix[j], z);
  }

  /// The chain rule: turns a gradient with respect to z into that with respect to x.
  void pull_back(Coordinates by_z, std::span<double> by_x) const {
    for (std::size_t j = 0; j < by_x.size(); ++j) by_x[j] = matrix.empty() ? by_z[j] : dot(matrix[j], by_z);
  }
};

}  // namespace flockfit::problems
