#pragma once

#include <algorithm>
#include <cstddef>

#include "model/term.hpp"
#include "numerics/panels.hpp"

namespace flockfit::model {

/// Appends rows to a matrix or vector and keeps the last `size`. A window that is full moves in place.
template <class Dense>
void push_rows(Dense& rows, const Dense& added, Eigen::Index size) {
  if (size != rows.rows() || added.rows() >= size) {
    rows = Dense((Dense(rows.rows() + added.rows(), rows.cols()) << rows, added).finished().bottomRows(size));
    return;
  }
  // Each column's first rows land at the end of the column before it, where the new rows go.
  std::shift_left(rows.data(), rows.data() + rows.size(), added.rows());
  rows.bottomRows(added.rows()) = added;
}

/// An exact LS-SVM on a sliding window of rows. Adding or dropping a row updates the Cholesky factor in
/// O(window^2). The parameters and the scaling stay as they are.
class SlidingFit {
 public:
  /// Starts from an exactly trained term, whose centres are the window, oldest first. Their targets follow from
  /// alpha.
  explicit SlidingFit(Term term);
  /// Solves exactly for these rows, with the parameters and scaling of `term`, which may have been approximate.
  SlidingFit(Term term, const Matrix& x, const Matrix& y);

  /// Appends rows, which are not scaled and have the kept columns, then drops the oldest beyond `window` (0: none).
  /// A target that has no logarithm or root ends the term's transform. Throws Unsolvable if the system cannot be
  /// solved.
  void slide(const Matrix& x, const Matrix& y, std::size_t window);

  /// Throws Unsolvable unless the term satisfies the window's equations. That takes a prediction for each row.
  void verify() const;

  [[nodiscard]] const Term& term() const { return term_; }

 private:
  void refactorize();
  void make_room(std::size_t rows);
  void append(std::size_t row);
  void update_solution();

  Term term_;
  /// On the scale that the term learns.
  Matrix y_;
  /// The window's factor begins at row `first_`. The rows before and after it are those of the identity.
  numerics::Panels<double> factor_;
  std::size_t first_ = 0;
};

}  // namespace flockfit::model
