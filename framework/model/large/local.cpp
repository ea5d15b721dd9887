#include "model/large/local.hpp"

#include <algorithm>
#include <cmath>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "data/samples.hpp"
#include "model/memory.hpp"
#include "model/pool.hpp"
#include "solve/dual_solver.hpp"

namespace flockfit::model {
namespace {

using solve::rows_of;

constexpr std::size_t rows_per_anchor = 256;
constexpr std::size_t most_cells_per_row = 4;
/// Finding a row's anchors takes time in proportion to their number.
constexpr std::size_t most_anchors = 8192;
constexpr std::size_t most_members = 2400;

Matrix draw_anchors(const Matrix& x, std::uint64_t seed) {
  Indices order = data::positions(0, x.rows());
  Random(seed, "anchors").shuffle(order);
  order.resize(std::min(most_anchors, order.size() / rows_per_anchor + 1));
  return x(order, Eigen::indexing::all);
}

}  // namespace

LocalFit::LocalFit(const solve::BoundKernel& kernel, const Matrix& x, const Vector& weights, double gamma, double bytes,
                   std::uint64_t seed)
    : kernel_(kernel),
      x_(x),
      weights_(weights),
      gamma_(gamma),
      bytes_(bytes),
      anchors_(draw_anchors(x, seed)),
      cells_per_row_(std::min<std::size_t>(most_cells_per_row, anchors_.rows())),
      nearest_cells_(solve::KernelOperator{kernel, rows_of(x), rows_of(anchors_)}.nearest_columns(cells_per_row_)) {}

double LocalFit::bytes_for(std::size_t rows, std::size_t columns) {
  return static_cast<double>(rows * (columns + 3 * most_cells_per_row) * sizeof(double));
}

Indices LocalFit::rows_in_first(std::size_t cell_count, const Indices& rows) const {
  Indices inside = rows;
  std::erase_if(inside, [&](std::size_t row) { return nearest_cells_[row * cells_per_row_] >= cell_count; });
  return inside;
}

Cells LocalFit::fit(std::size_t cell_count, const Matrix& y, HoldOut* hold_out) const {
  const Cells::Cell empty{.alpha = Matrix(0, y.cols()), .bias = Vector::Zero(y.cols())};
  Cells cells{anchors_, x_, std::vector(anchors_.rows(), empty)};
  // A full cell turns away the rows that have nearer cells, and of those the earliest.
  const std::size_t room = std::min(most_members, static_cast<std::size_t>(std::sqrt(bytes_ / sizeof(double))) + 1);
  for (std::size_t rank = 0; rank < cells_per_row_; ++rank) {
    for (std::size_t row = y.rows(); row-- > 0;) {
      const std::size_t index = nearest_cells_[row * cells_per_row_ + rank];
      if (index < cell_count && cells.list[index].members.size() < room) cells.list[index].members.push_back(row);
    }
  }
  Matrix targets = y;
  if (hold_out != nullptr) targets = (Matrix(y.rows(), 2 * y.cols()) << y, hold_out->residuals).finished();

  LendingPool<solve::DualSolver> solvers(static_cast<std::size_t>(std::clamp(bytes_ / triangle_bytes(room), 1.0, 1e6)));
  parallel_for(cells.list.size(), [&](std::size_t index) {
    Cells::Cell& cell = cells.list[index];
    Indices& members = cell.members;
    if (stop_requested()) members.clear();
    if (members.empty()) return;
    std::ranges::sort(members);
    const Matrix x = x_(members, Eigen::indexing::all);
    const auto solver = solvers.borrow();
    const Vector weights = data::picked(weights_, members);
    if (!solver->fit({kernel_, rows_of(x), rows_of(x), nullptr, solve::span_of(weights)}, gamma_,
                     targets(members, Eigen::indexing::all))) {
      return members.clear();
    }
    cell.alpha = solver->solution().alpha.leftCols(y.cols());
    cell.bias = solver->solution().bias.head(y.cols()).transpose();
    if (hold_out == nullptr) return;
    const std::size_t known = std::ranges::lower_bound(members, hold_out->known) - members.begin();
    if (known == 0 || known == members.size()) return;
    const Matrix predicted = solver->predict_from_first(known).rightCols(y.cols());
    for (std::size_t i = known; i < members.size(); ++i) {
      if (nearest_cells_[members[i] * cells_per_row_] == index) hold_out->residuals.row(members[i]) -= predicted.row(i);
    }
  });
  return cells;
}

}  // namespace flockfit::model
