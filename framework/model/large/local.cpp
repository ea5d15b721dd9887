#include "model/large/local.hpp"

#include <algorithm>
#include <cmath>

#include "base/interrupt.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "data/samples.hpp"
#include "model/exact/dual_fit.hpp"
#include "model/memory.hpp"
#include "model/pool.hpp"

namespace flockfit::model {
namespace {

constexpr std::size_t rows_an_anchor = 256;
constexpr std::size_t homes_a_row = 4;
/// Finding a row's anchors takes time in proportion to their number.
constexpr std::size_t most_anchors = 8192;
constexpr std::size_t most_members = 2400;

Matrix draw_anchors(const Matrix& x, std::uint64_t seed) {
  Indices order = data::positions(0, x.rows());
  Random(seed, "anchors").shuffle(order);
  order.resize(std::min(most_anchors, order.size() / rows_an_anchor + 1));
  return x(order, Eigen::indexing::all);
}

}  // namespace

LocalFit::LocalFit(const BoundKernel& kernel, const Matrix& x, double gamma, double bytes, std::uint64_t seed)
    : kernel_(kernel),
      x_(x),
      gamma_(gamma),
      bytes_(bytes),
      anchors_(draw_anchors(x, seed)),
      homes_each_(std::min<std::size_t>(homes_a_row, anchors_.rows())),
      homes_(nearest_anchors(kernel, anchors_, x, homes_each_)) {}

double LocalFit::bytes_for(std::size_t rows, std::size_t columns) {
  return static_cast<double>(rows * (columns + 3 * homes_a_row) * sizeof(double));
}

Indices LocalFit::rows_in_first(std::size_t cell_count, const Indices& rows) const {
  Indices inside = rows;
  std::erase_if(inside, [&](std::size_t row) { return homes_[row * homes_each_] >= cell_count; });
  return inside;
}

Cells LocalFit::fit(std::size_t cell_count, const Vector& y, const Indices& rows) const {
  Cells cells{anchors_, x_, std::vector<Cells::Cell>(anchors_.rows())};
  // A full cell turns away the rows that are farthest from it, and of those the oldest.
  const std::size_t room = std::min(most_members, static_cast<std::size_t>(std::sqrt(bytes_ / sizeof(double))) + 1);
  for (std::size_t rank = 0; rank < homes_each_; ++rank) {
    for (auto row = rows.rbegin(); row != rows.rend(); ++row) {
      const std::size_t home = homes_[*row * homes_each_ + rank];
      if (home < cell_count && cells.list[home].members.size() < room) cells.list[home].members.push_back(*row);
    }
  }

  LendingPool<DualFit> solvers(static_cast<std::size_t>(std::clamp(bytes_ / triangle_bytes(room), 1.0, 1e6)));
  parallel_for(cells.list.size(), [&](std::size_t index) {
    Cells::Cell& cell = cells.list[index];
    if (interrupted()) cell.members.clear();
    if (cell.members.empty()) return;
    const Matrix members = x_(cell.members, Eigen::indexing::all);
    const auto solver = solvers.borrow();
    if (solver->fit({kernel_, rows_of(members), rows_of(members)}, gamma_, y(cell.members))) {
      cell.alpha = solver->solution().alpha;
      cell.bias = solver->solution().bias;
    } else {
      cell.members.clear();
    }
  });
  return cells;
}

}  // namespace flockfit::model
