// Multicollinearity: a column is tied if the others nearly determine it linearly. Changing it alone would make a row
// far outside the data.
#pragma once

#include <optional>

#include "data/matrix.hpp"

namespace flockfit::model {

class Ties {
 public:
  Ties() = default;
  /// Finds the tied columns among `candidates`, which are ascending, from the first rows of `x`.
  Ties(const Matrix& x, const Indices& candidates);

  /// Ascending. The vectors and matrices below have an entry or a column for each of them.
  [[nodiscard]] const Indices& columns() const { return columns_; }
  /// The position among `columns`, if this column is tied.
  [[nodiscard]] std::optional<std::size_t> place_of(std::size_t column) const;

  /// The slope of each tied column's regression on the one at this place.
  [[nodiscard]] Vector followers(std::size_t place) const;

  /// Changes of the tied columns, in the uncorrelated coordinates that are most like them (ZCA whitening).
  [[nodiscard]] Matrix whitened(const Matrix& changes) const;
  /// The inverse of `whitened`. A change of one whitened coordinate keeps the linear relations between the columns.
  [[nodiscard]] Matrix coloured(const Matrix& changes) const;

 private:
  Indices columns_;
  Vector deviations_;
  /// The eigenvectors of their correlation matrix, and the roots of its eigenvalues, leaving out those that are 0.
  Matrix axes_;
  Vector lengths_;
};

}  // namespace flockfit::model
