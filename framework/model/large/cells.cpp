#include "model/large/cells.hpp"

#include <algorithm>
#include <limits>

#include "model/kernel_matrix.hpp"

namespace flockfit::model {

using numerics::panel_height;

Indices nearest_anchors(const BoundKernel& kernel, const Matrix& anchors, const Matrix& points, std::size_t count) {
  constexpr std::size_t width = 96;
  const Vector own = kernel.diagonal(rows_of(anchors));
  const KernelMatrix matrix{kernel, rows_of(points), rows_of(anchors)};
  Indices nearest(matrix.rows.count * count);
  loop_for(matrix.rows.count)(matrix.panel_count(), [&](std::size_t panel) {
    const std::size_t height = matrix.panel_rows(panel).count;
    std::size_t* const chosen = nearest.data() + panel * panel_height * count;
    // Entry rank * height + i is the closeness of row i's anchor of that rank.
    std::vector<double> best(count * height, -std::numeric_limits<double>::infinity());
    const double* const worst = best.data() + (count - 1) * height;
    alignas(64) double tile[width * panel_height];
    for (std::size_t anchor = 0; anchor < matrix.columns.count; ++anchor) {
      if (anchor % width == 0) matrix.fill(panel, anchor, std::min(anchor + width, matrix.columns.count), tile);
      const double* const entries = tile + anchor % width * panel_height;
      const double half_own = own[anchor] / 2;
      for (std::size_t i = 0; i < height; ++i) {
        const double closeness = entries[i] - half_own;
        if (!(closeness > worst[i])) continue;
        std::size_t rank = count - 1;
        for (; rank > 0 && closeness > best[(rank - 1) * height + i]; --rank) {
          best[rank * height + i] = best[(rank - 1) * height + i];
          chosen[i * count + rank] = chosen[i * count + rank - 1];
        }
        best[rank * height + i] = closeness;
        chosen[i * count + rank] = anchor;
      }
    }
  });
  return nearest;
}

Vector Cells::correction(const BoundKernel& kernel, const Matrix& points) const {
  const Indices homes = nearest_anchors(kernel, anchors, points, 1);
  std::vector<Indices> visitors(list.size());
  for (std::size_t point = 0; point < homes.size(); ++point) visitors[homes[point]].push_back(point);
  Vector corrections = Vector::Zero(points.rows());
  loop_for(homes.size())(list.size(), [&](std::size_t index) {
    const Cell& cell = list[index];
    if (visitors[index].empty()) return;
    const Matrix inside = points(visitors[index], Eigen::indexing::all);
    const Matrix members = rows(cell.members, Eigen::indexing::all);
    corrections(visitors[index]) =
        KernelMatrix{kernel, rows_of(inside), rows_of(members)}.times(cell.alpha).array() + cell.bias;
  });
  return corrections;
}

}  // namespace flockfit::model
