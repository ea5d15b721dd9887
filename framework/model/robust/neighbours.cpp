#include "model/robust/neighbours.hpp"

#include <algorithm>
#include <utility>

#include "data/samples.hpp"

namespace flockfit::model {

Indices neighbourhood(const Matrix& x, std::size_t row, std::size_t count) {
  const auto place = static_cast<Eigen::Index>(row);
  Vector distances = Vector::Zero(x.rows());
  for (const auto column : x.colwise()) distances.array() += (column.array() - column[place]).square();
  distances[place] = -1;
  Indices rows = data::positions(0, x.rows());
  const auto end = rows.begin() + static_cast<std::ptrdiff_t>(std::min(count, rows.size()));
  std::ranges::partial_sort(rows, end, {}, [&](std::size_t other) { return std::pair(distances[other], other); });
  return {rows.begin(), end};
}

}  // namespace flockfit::model
