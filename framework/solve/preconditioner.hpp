#pragma once

#include <vector>

#include "solve/conditioning.hpp"
#include "solve/kernel_operator.hpp"

namespace flockfit::solve {

/// Consecutive parts of a table's rows, from which each fold takes its training rows.
struct RowParts {
  Indices sizes;
  /// Whether fold k trains on parts 0 to k, as in a rolling validation or a single fit. Otherwise it trains on all but
  /// k.
  bool cumulative = true;

  [[nodiscard]] bool trains_on(std::size_t fold, std::size_t part) const {
    return cumulative ? part <= fold : part != fold;
  }
};

/// A Nyström approximation K ~ F F', by a partial Cholesky factorization that draws its pivots in proportion to the
/// residual diagonal (Chen, Epperly, Tropp and Webber 2022). A wide kernel needs a low rank, and F F' + I/gamma is
/// then a cheap preconditioner. How fast the residual trace falls also tells which preconditioner suits other kernels.
///
/// All folds share F. Their scalings differ a little, which only costs a few more steps.
class NystromPreconditioner {
 public:
  void build(const KernelOperator& matrix, double gamma, const RowParts& parts);

  /// 0 if no rank would be worth its cost.
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] const Conditioning& conditioning() const { return conditioning_; }

  /// Factorizes Woodbury's capacitance matrix F'F + I/gamma, for the training rows of a fold. False if that fails.
  [[nodiscard]] bool factorize(std::size_t fold, Panels& capacitance) const;

  /// r = (F F' + I/gamma)^-1 r for those rows, by Woodbury's identity.
  void apply(std::size_t fold, const Panels& capacitance, Vector& r) const;

 private:
  /// F' and F'F for the rows of one part. F is rounded to float, which halves the memory that a step reads. Woodbury's
  /// identity cancels most of r, so F'F must be that of the rounded F, and all sums in double.
  struct Part {
    Panels transposed;
    numerics::Panels<float> rounded;
    Panels gram;
  };

  [[nodiscard]] std::size_t choose_rank(const KernelOperator& matrix, std::size_t folds);
  [[nodiscard]] bool add_block(const KernelOperator& matrix, std::size_t number);

  double gamma_ = 1;
  RowParts layout_;
  /// The mean over the folds.
  double fold_rows_ = 0;
  /// The diagonal of K - F F'.
  Vector residual_diagonal_;
  Conditioning conditioning_;
  std::size_t rank_ = 0;
  /// F, in blocks of columns.
  std::vector<Panels> blocks_;
  std::vector<Part> parts_;
};

}  // namespace flockfit::solve
