#pragma once

#include <optional>
#include <vector>

#include "model/kernel_matrix.hpp"

namespace flockfit::model {

/// K ~ F F', by a Cholesky factorization that stops early and draws its pivots in proportion to what is left of the
/// diagonal (Chen, Epperly, Tropp and Webber 2022). A wide kernel needs few columns, and then F F' + I/gamma is a cheap
/// preconditioner. How fast the diagonal shrinks also tells which other route suits a kernel that is not wide.
///
/// The rows are cut into consecutive parts. With several, each fold trains on all parts but one, and one sketch serves
/// them all: that the folds are scaled a little differently only costs a few more steps.
class Sketch {
 public:
  void draw(const KernelMatrix& matrix, double gamma, const Indices& part_sizes);

  /// 0 if no rank would be worth its cost.
  [[nodiscard]] std::size_t rank() const { return rank_; }
  /// Whether the rows are all but unrelated.
  [[nodiscard]] bool is_nearly_diagonal() const { return nearly_diagonal_; }
  /// What a fold would cost by a factorization in float; infinite if that would fail.
  [[nodiscard]] double single_precision_cost() const;
  /// Beyond this, iteration is less accurate than factorization.
  [[nodiscard]] bool is_too_stiff() const;

  /// Factorizes F'F + I/gamma for all parts but `held`. False if that fails.
  [[nodiscard]] bool factorize_core(std::optional<std::size_t> held, numerics::Panels<double>& core) const;

  /// r = (F F' + I/gamma)^-1 r for those parts, by Woodbury's identity.
  void precondition(std::optional<std::size_t> held, const numerics::Panels<double>& core, Vector& r) const;

 private:
  struct Part {
    /// Its rows of F, transposed, and their products.
    numerics::Panels<double> transposed;
    numerics::Panels<double> gram;
  };

  [[nodiscard]] std::size_t choose_rank(const KernelMatrix& matrix, std::size_t folds);
  [[nodiscard]] bool add_block(const KernelMatrix& matrix, std::size_t number);
  void fill_part(Part& part, std::size_t first, std::size_t size) const;

  double gamma_ = 1;
  double fold_rows_ = 0;
  /// gamma times the mean of K(x, x).
  double stiffness_ = 0;
  /// The share of the trace that F leaves.
  double share_left_ = 1;
  bool nearly_diagonal_ = false;
  std::size_t rank_ = 0;
  /// The diagonal of K - F F'.
  Vector left_;
  /// F, a panel's width of columns in each.
  std::vector<numerics::Panels<double>> blocks_;
  std::vector<Part> parts_;
};

}  // namespace flockfit::model
