#include "model/large/cells.hpp"

#include "solve/kernel_operator.hpp"

namespace flockfit::model {

Matrix Cells::correction(const solve::BoundKernel& kernel, const Matrix& points) const {
  using solve::rows_of;
  const Indices homes = solve::KernelOperator{kernel, rows_of(points), rows_of(anchors)}.nearest_columns(1);
  std::vector<Indices> visitors(list.size());
  for (std::size_t point = 0; point < homes.size(); ++point) visitors[homes[point]].push_back(point);
  Matrix corrections(points.rows(), list.front().bias.size());
  solve::loop_for(homes.size())(list.size(), [&](std::size_t index) {
    const Cell& cell = list[index];
    if (visitors[index].empty()) return;
    const Matrix inside = points(visitors[index], Eigen::indexing::all);
    const Matrix members = rows(cell.members, Eigen::indexing::all);
    corrections(visitors[index], Eigen::indexing::all) =
        solve::KernelOperator{kernel, rows_of(inside), rows_of(members)}.times(cell.alpha).rowwise() +
        cell.bias.transpose();
  });
  return corrections;
}

}  // namespace flockfit::model
