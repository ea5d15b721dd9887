#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/term.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::model {

/// A term with its kernel bound, ready for any number of rows. The term must outlive it.
class TermEvaluator {
 public:
  explicit TermEvaluator(const Term& term);
  TermEvaluator(TermEvaluator&&) = default;

  /// f without the cells' corrections, for a block of rows that have passed the term's input map.
  [[nodiscard]] Matrix global_part(const Matrix& mapped) const;

  /// The cells' corrections for rows that are not scaled. Empty if the term has no cells.
  [[nodiscard]] Matrix local_part(const Matrix& x) const;

  /// Copies the centres to memory that is aligned for vectors. A single row waits mostly for their loads, so that pays
  /// after a few hundred calls.
  void align_centres();

 private:
  struct alignas(64) CacheLine {
    double numbers[8];
  };

  [[nodiscard]] Matrix primal_sums(const Matrix& mapped) const;

  const Term& term_;
  solve::BoundKernel kernel_;
  /// The term's centres, or their copy in `aligned_`.
  flockfit_rows centres_;
  std::vector<CacheLine> aligned_;
  /// If the kernel's feature map is short, a coefficient for each of its coordinates. That is cheaper than the centres.
  std::optional<Matrix> coefficients_;
};

/// The weighted sum of some terms, which must outlive it. Whatever does not depend on the rows is done once, so a
/// caller that predicts row by row should keep one.
class Predictor {
 public:
  /// `calls` is how often it will be called. That affects only its speed.
  explicit Predictor(std::span<const Term> terms, std::size_t calls = 1);

  /// `x` is not scaled. A row's result does not depend on the other rows or on threads.
  [[nodiscard]] Matrix operator()(const Matrix& x) const;

  /// The sum of the terms' f, without their weights and before it is taken back to the target's scale.
  [[nodiscard]] Matrix outputs(const Matrix& x) const;

 private:
  /// Sums contribution(term, its f) over the terms.
  template <class Contribution>
  [[nodiscard]] Matrix sum_of(const Matrix& x, Contribution contribution) const;

  std::span<const Term> terms_;
  std::vector<TermEvaluator> evaluators_;
  /// For each term, the first one with the same input map. An ensemble has only a few maps, and powers are costly.
  Indices map_owners_;
};

}  // namespace flockfit::model
