#include "solve/preconditioner.hpp"

#include <numeric>

#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"
#include "numerics/rearrange.hpp"
#include "solve/costs.hpp"

namespace flockfit::solve {

namespace {

constexpr std::size_t block_rank = numerics::panel_height;

/// Systematic sampling: distinct rows at even steps of cumulative weight. It needs no random numbers.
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

double mean_training_rows(const RowParts& parts) {
  const std::size_t folds = parts.sizes.size();
  std::size_t total = 0;
  for (std::size_t fold = 0; fold < folds; ++fold) {
    for (std::size_t part = 0; part < folds; ++part) total += parts.trains_on(fold, part) ? parts.sizes[part] : 0;
  }
  return static_cast<double>(total) / static_cast<double>(folds);
}

}  // namespace

void NystromPreconditioner::build(const KernelOperator& matrix, double gamma, const RowParts& parts) {
  const std::size_t folds = parts.sizes.size();
  layout_ = parts;
  gamma_ = gamma;
  fold_rows_ = mean_training_rows(parts);
  residual_diagonal_ = matrix.kernel.diagonal(matrix.rows);
  conditioning_ = {.stiffness = gamma * residual_diagonal_.mean()};
  rank_ = conditioning_.is_too_stiff() ? 0 : choose_rank(matrix, folds);
  if (rank_ == 0) return;
  parts_.resize(folds);
  loop_for(matrix.rows.count)(folds, [&](std::size_t k) {
    Part& part = parts_[k];
    const std::size_t first = std::reduce(parts.sizes.data(), parts.sizes.data() + k);
    part.transposed.reshape(Shape::full, rank_, parts.sizes[k]);
    for (std::size_t block = 0; block * block_rank < rank_; ++block) {
      numerics::transpose(blocks_[block], first, part.transposed, block * block_rank);
    }
    numerics::round_to_float(part.transposed, part.rounded);
    part.gram.assign_zeros(Shape::lower, rank_, rank_);
    numerics::add_product(part.gram, part.transposed, part.transposed, loop_for(rank_));
  });
}

// Blocks are added while some higher rank is forecast to beat every other route. The forecast lets the residual trace
// keep falling at its latest rate. That is optimistic, so the search does not end too early.
std::size_t NystromPreconditioner::choose_rank(const KernelOperator& matrix, std::size_t folds) {
  const auto rows = static_cast<double>(matrix.rows.count);
  const std::size_t most_blocks = matrix.rows.count / 3 / block_rank;
  const auto cost_at = [&](std::size_t blocks, double share) {
    const auto rank = static_cast<double>(blocks * block_rank);
    return cost::pivoted_cholesky(rows, rank) / static_cast<double>(folds) +
           cost::low_rank_solve(fold_rows_, rank, conditioning_.stiffness * rows * share);
  };
  const double trace = residual_diagonal_.sum();
  double& residual_share = conditioning_.residual_share;
  for (std::size_t blocks = 1; add_block(matrix, blocks - 1); ++blocks) {
    const double share_before = std::exchange(residual_share, residual_diagonal_.sum() / trace);
    if (blocks == 1) {
      conditioning_.is_nearly_diagonal = (1 - residual_share) * rows < 1.2 * block_rank;
      conditioning_.first_share = residual_share;
    }
    const double factorized =
        std::min(cost::factorization(fold_rows_), conditioning_.single_precision_cost(fold_rows_));
    const double now = cost_at(blocks, residual_share);
    bool promising = false;
    double share = residual_share;
    for (std::size_t more = blocks + 1; more <= most_blocks && !promising; ++more) {
      share *= residual_share / share_before;
      promising = cost_at(more, share) < std::min(now, factorized);
    }
    if (!promising) return now < factorized ? blocks * block_rank : 0;
  }
  return 0;
}

bool NystromPreconditioner::add_block(const KernelOperator& matrix, std::size_t number) {
  const numerics::Loop loop = loop_for(matrix.rows.count);
  const Indices pivots = spaced_pivots(residual_diagonal_);
  const Matrix pivot_rows = cells_of(matrix.rows)(pivots, Eigen::indexing::all);
  if (blocks_.size() == number) blocks_.emplace_back();
  Panels& block = blocks_[number];
  KernelOperator{matrix.kernel, matrix.rows, rows_of(pivot_rows)}.store(Shape::full, block);
  Panels corner(Shape::full, block_rank, block_rank);
  for (std::size_t earlier = 0; earlier < number; ++earlier) {
    numerics::gather_rows(blocks_[earlier], pivots, -1, corner);
    numerics::add_product(block, blocks_[earlier], corner, loop);
  }
  // Jitter far below the ridge does not weaken the preconditioner, and lets a block hold redundant pivots.
  corner.reshape(Shape::lower, block_rank, block_rank);
  numerics::gather_rows(block, pivots, 1, corner);
  if (!factorize_ridge(corner, 1e-3 * std::min(1.0, conditioning_.stiffness) / gamma_)) return false;
  numerics::solve_rows(corner, block, loop);
  Vector explained(residual_diagonal_.size());
  numerics::square_rows(block, span_of(explained));
  residual_diagonal_ = (residual_diagonal_ - explained).cwiseMax(0);
  return explained.allFinite();
}

bool NystromPreconditioner::factorize(std::size_t fold, Panels& capacitance) const {
  capacitance.assign_zeros(Shape::lower, rank_, rank_);
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    if (layout_.trains_on(fold, k)) numerics::add_scaled(capacitance.entries(), 1, parts_[k].gram.entries());
  }
  return factorize_ridge(capacitance, 1 / gamma_);
}

void NystromPreconditioner::apply(std::size_t fold, const Panels& capacitance, Vector& r) const {
  const auto for_each_part = [&](const auto& work) {
    for (std::size_t k = 0, first = 0; k < parts_.size(); ++k) {
      if (!layout_.trains_on(fold, k)) continue;
      work(parts_[k].rounded, span_of(r).subspan(first, parts_[k].transposed.columns()));
      first += parts_[k].transposed.columns();
    }
  };
  Vector weights = Vector::Zero(rank_);
  Vector product(std::max(r.size(), weights.size()));
  for_each_part([&](const numerics::Panels<float>& transposed, std::span<double> own) {
    numerics::multiply(transposed, own, span_of(product).first(rank_));
    weights += product.head(rank_);
  });
  numerics::solve(capacitance, span_of(weights));
  for_each_part([&](const numerics::Panels<float>& transposed, std::span<double> own) {
    numerics::multiply_transposed(transposed, span_of(weights), span_of(product).first(own.size()));
    numerics::add_scaled(own, -1, span_of(product).first(own.size()));
  });
  r *= gamma_;
}

}  // namespace flockfit::solve
