#include "model/iterative/sketch.hpp"

#include <limits>
#include <numeric>

#include "model/iterative/costs.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"

namespace flockfit::model {

using numerics::Panels;
using numerics::Shape;

namespace {

constexpr std::size_t block_rank = numerics::panel_height;

/// Distinct rows, spaced evenly by weight. That samples in proportion to the weights, and needs no random numbers.
Indices spaced_pivots(const Vector& weights) {
  const auto count = static_cast<std::size_t>(weights.size());
  Indices pivots;
  double ahead = weights.sum();
  double passed = 0;
  for (std::size_t row = 0; pivots.size() < block_rank; ++row) {
    const std::size_t wanted = block_rank - pivots.size();
    passed += weights[row];
    if (passed * (static_cast<double>(wanted) + 0.5) < ahead && count - row > wanted) continue;
    pivots.push_back(row);
    ahead -= std::exchange(passed, 0);
  }
  return pivots;
}

void gather_pivot_rows(const Panels<double>& block, const Indices& pivots, double sign, Panels<double>& rows) {
  for (std::size_t i = 0; i < block_rank; ++i) {
    const double* const from = block.panel(pivots[i] / block_rank) + pivots[i] % block_rank;
    double* const to = rows.panel(0) + i;
    for (std::size_t j = 0; j < block_rank; ++j) to[j * block_rank] = sign * from[j * block_rank];
  }
}

}  // namespace

void Sketch::draw(const KernelMatrix& matrix, double gamma, const Indices& part_sizes) {
  const std::size_t folds = part_sizes.size();
  gamma_ = gamma;
  fold_rows_ = static_cast<double>(matrix.rows.count - (folds == 1 ? 0 : matrix.rows.count / folds));
  left_ = matrix.kernel.diagonal(matrix.rows);
  stiffness_ = gamma * left_.mean();
  share_left_ = 1;
  nearly_diagonal_ = false;
  rank_ = is_too_stiff() ? 0 : choose_rank(matrix, folds);
  if (rank_ == 0) return;
  parts_.resize(folds);
  loop_for(matrix.rows.count)(folds, [&](std::size_t k) {
    fill_part(parts_[k], std::reduce(part_sizes.data(), part_sizes.data() + k), part_sizes[k]);
  });
}

double Sketch::single_precision_cost() const {
  // A rough kernel's own eigenvalues keep the system well conditioned, however large gamma is.
  constexpr double rough = 0.1;
  constexpr double stiffest = 2e5;
  if (share_left_ > rough && stiffness_ < 10 * stiffest) return cost::single_precision(fold_rows_, 1);
  return stiffness_ < stiffest ? cost::single_precision(fold_rows_, stiffness_)
                               : std::numeric_limits<double>::infinity();
}

bool Sketch::is_too_stiff() const {
  return !std::isnormal(stiffness_) || stiffness_ < 0 || stiffness_ > 1e7;
}

// Blocks are added while some higher rank would beat every route known so far, if the trace went on shrinking as it
// just did. It shrinks ever more slowly, so that hope is never too low.
std::size_t Sketch::choose_rank(const KernelMatrix& matrix, std::size_t folds) {
  const auto rows = static_cast<double>(matrix.rows.count);
  const std::size_t most_blocks = matrix.rows.count / 3 / block_rank;
  const auto cost_at = [&](std::size_t blocks, double share) {
    const auto rank = static_cast<double>(blocks * block_rank);
    return cost::sketch(rows, rank) / static_cast<double>(folds) +
           cost::low_rank_solve(fold_rows_, rank, stiffness_ * rows * share);
  };
  const double trace = left_.sum();
  for (std::size_t blocks = 1; add_block(matrix, blocks - 1); ++blocks) {
    const double share_before = std::exchange(share_left_, left_.sum() / trace);
    if (blocks == 1) nearly_diagonal_ = (1 - share_left_) * rows < 1.2 * block_rank;
    const double factorized = std::min(cost::factorization(fold_rows_), single_precision_cost());
    const double now = cost_at(blocks, share_left_);
    bool hopeful = false;
    double share = share_left_;
    for (std::size_t more = blocks + 1; more <= most_blocks && !hopeful; ++more) {
      share *= share_left_ / share_before;
      hopeful = cost_at(more, share) < std::min(now, factorized);
    }
    if (!hopeful) return now < factorized ? blocks * block_rank : 0;
  }
  return 0;
}

bool Sketch::add_block(const KernelMatrix& matrix, std::size_t number) {
  const numerics::Loop loop = loop_for(matrix.rows.count);
  const Indices pivots = spaced_pivots(left_);
  const Matrix pivot_rows = cells_of(matrix.rows)(pivots, Eigen::indexing::all);
  if (blocks_.size() == number) blocks_.emplace_back();
  Panels<double>& block = blocks_[number];
  KernelMatrix{matrix.kernel, matrix.rows, rows_of(pivot_rows)}.store(Shape::full, block);
  Panels<double> corner(Shape::full, block_rank, block_rank);
  for (std::size_t earlier = 0; earlier < number; ++earlier) {
    gather_pivot_rows(blocks_[earlier], pivots, -1, corner);
    numerics::add_product(block, blocks_[earlier], corner, loop);
  }
  // Far below the ridge, a little on the diagonal costs nothing, and lets a block hold redundant pivots.
  corner.reshape(Shape::lower, block_rank, block_rank);
  gather_pivot_rows(block, pivots, 1, corner);
  for (std::size_t i = 0; i < block_rank; ++i) corner(i, i) += 1e-3 * std::min(1.0, stiffness_) / gamma_;
  if (!numerics::factorize(corner)) return false;
  numerics::solve_rows(corner, block, loop);
  Vector explained(left_.size());
  numerics::square_rows(block, span_of(explained));
  left_ = (left_ - explained).cwiseMax(0);
  return explained.allFinite();
}

void Sketch::fill_part(Part& part, std::size_t first, std::size_t size) const {
  part.transposed.reshape(Shape::full, rank_, size);
  for (std::size_t k = 0; k < rank_ / block_rank; ++k) {
    for (std::size_t i = 0; i < size; ++i) {
      const double* const from = blocks_[k].panel((first + i) / block_rank) + (first + i) % block_rank;
      double* const to = part.transposed.panel(k) + i * block_rank;
      for (std::size_t j = 0; j < block_rank; ++j) to[j] = from[j * block_rank];
    }
  }
  part.gram.reshape(Shape::lower, rank_, rank_);
  part.gram.set_zero();
  numerics::add_product(part.gram, part.transposed, part.transposed, loop_for(rank_));
}

bool Sketch::factorize_core(std::optional<std::size_t> held, Panels<double>& core) const {
  core.reshape(Shape::lower, rank_, rank_);
  core.set_zero();
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    if (k != held) numerics::add_scaled(core.entries(), 1, parts_[k].gram.entries());
  }
  for (std::size_t i = 0; i < rank_; ++i) core(i, i) += 1 / gamma_;
  return numerics::factorize(core);
}

void Sketch::precondition(std::optional<std::size_t> held, const Panels<double>& core, Vector& r) const {
  const auto for_each_part = [&](const auto& work) {
    for (std::size_t k = 0, first = 0; k < parts_.size(); ++k) {
      if (k == held) continue;
      work(parts_[k].transposed, span_of(r).subspan(first, parts_[k].transposed.columns()));
      first += parts_[k].transposed.columns();
    }
  };
  Vector weights = Vector::Zero(rank_);
  Vector product(r.size());
  for_each_part([&](const Panels<double>& transposed, std::span<double> own) {
    numerics::multiply(transposed, own, span_of(product).first(rank_));
    weights += product.head(rank_);
  });
  numerics::solve(core, span_of(weights));
  for_each_part([&](const Panels<double>& transposed, std::span<double> own) {
    numerics::multiply_transposed(transposed, span_of(weights), span_of(product).first(own.size()));
    numerics::add_scaled(own, -1, span_of(product).first(own.size()));
  });
  r *= gamma_;
}

}  // namespace flockfit::model
