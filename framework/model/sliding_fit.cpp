#include "model/sliding_fit.hpp"

#include <cmath>
#include <utility>

#include "base/denormals.hpp"
#include "model/training.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/rearrange.hpp"
#include "solve/dual_solver.hpp"

namespace flockfit::model {

using numerics::panel_height;
using solve::BoundKernel;
using solve::rows_of;

// A term stores no targets, but row i of the system gives y_i = f(x_i) + alpha_i / gamma. After robust training, that
// is an outlier's pseudo-observation, which leads to the same model at full weight.
SlidingFit::SlidingFit(Term term) : term_(std::move(term)) {
  const FlushedDenormals flushed;
  const BoundKernel kernel(*term_.kernel, term_.values);
  const flockfit_rows rows = rows_of(term_.centres);
  y_ = solve::KernelOperator{kernel, rows, rows}.times(term_.alpha) + term_.alpha / term_.gamma;
  y_.rowwise() += term_.bias.transpose();
}

SlidingFit::SlidingFit(Term term, const Matrix& x, const Matrix& y) : term_(std::move(term)), y_(0, y.cols()) {
  term_.centres.resize(0, x.cols());
  term_.cells = {};
  term_.is_exact = true;
  slide(x, y, 0);
}

void SlidingFit::slide(const Matrix& x, const Matrix& y, std::size_t window) {
  // Updates run at the speed of memory, so a factorization takes about as long as size / 24 of them.
  constexpr std::size_t rows_per_update = 24;
  const FlushedDenormals flushed;
  const std::size_t before = y_.rows();
  const std::size_t added = y.rows();
  const std::size_t size = window == 0 ? before + added : std::min(window, before + added);
  const std::size_t dropped = before + added - size;
  // The factor does not depend on the targets, and gamma is a ratio of variances, so both suit the new scale too.
  if (!term_.output.takes(y)) y_ = std::exchange(term_.output, {}).undo(std::move(y_));
  push_rows(term_.centres, term_.inputs(x), size);
  push_rows(y_, term_.output.forward(y), size);

  if (factor_.rows() == 0 || dropped >= before || std::max(added, dropped) > 1 + size / rows_per_update) {
    refactorize();
  } else {
    for (std::size_t k = 0; k < dropped; ++k) numerics::drop_leading_row(factor_, first_++);
    if (first_ + size > factor_.rows()) make_room(before - dropped);
    for (std::size_t row = before - dropped; row < size; ++row) append(row);
  }
  update_solution();
}

void SlidingFit::verify() const {
  Term prescaled = term_;
  prescaled.inputs = {.columns = data::Scaling(term_.centres.cols())};
  verify_equations(term_, y_, prescaled.evaluate(term_.centres));
}

void SlidingFit::refactorize() {
  const BoundKernel kernel(*term_.kernel, term_.values);
  const flockfit_rows rows = rows_of(term_.centres);
  solve::KernelOperator{kernel, rows, rows}.store_system(Vector::Constant(y_.rows(), 1 / term_.gamma), factor_);
  if (!numerics::factorize(factor_, solve::loop_for(rows.count))) refuse_unsolvable(term_);
  first_ = 0;
}

/// Moves the factor's `rows` live rows to the front of one that has room for the window and a panel more.
void SlidingFit::make_room(std::size_t rows) {
  const std::size_t capacity = numerics::round_up(y_.rows(), panel_height) + panel_height;
  solve::Panels moved;
  moved.assign_zeros(numerics::Shape::lower, capacity, capacity);
  numerics::copy_triangle(factor_, first_, rows, moved);
  for (std::size_t i = rows; i < capacity; ++i) moved(i, i) = 1;
  factor_ = std::move(moved);
  first_ = 0;
}

void SlidingFit::append(std::size_t row) {
  const flockfit_rows rows = rows_of(term_.centres);
  const std::size_t at = first_ + row;
  Vector entries = Vector::Zero(factor_.rows());
  BoundKernel(*term_.kernel, term_.values)
      .fill(solve::slice(rows, 0, row + 1), solve::slice(rows, row, 1), entries.data() + first_, row + 1);
  numerics::solve_lower(factor_, solve::span_of(entries));
  const double pivot = entries[at] + 1 / term_.gamma - entries.head(at).squaredNorm();
  if (!std::isfinite(pivot) || pivot <= 0) refuse_unsolvable(term_);
  for (std::size_t j = first_; j < at; ++j) factor_(at, j) = entries[j];
  factor_(at, at) = std::sqrt(pivot);
}

void SlidingFit::update_solution() {
  Vector ones = Vector::Zero(factor_.rows());
  Matrix targets = Matrix::Zero(factor_.rows(), y_.cols());
  const Eigen::RowVectorXd means = y_.colwise().mean();
  ones.segment(first_, y_.rows()).setOnes();
  targets.middleRows(first_, y_.rows()) = y_.rowwise() - means;
  numerics::solve_lower(factor_, solve::span_of(ones));
  const solve::Solution solution = solve::solve_bordered(factor_, ones, targets, Eigen::RowVectorXd::Zero(y_.cols()));
  term_.alpha = solution.alpha.middleRows(first_, y_.rows());
  term_.bias = (means + solution.bias).transpose();
}

}  // namespace flockfit::model
