// Columns that the others all but determine. Changing one of them alone would make a row that cannot exist.
#pragma once

#include <optional>

#include "data/matrix.hpp"

namespace flockfit::model {

class Ties {
 public:
  Ties() = default;
  /// Looks among the `candidates`, which ascend, on the first rows of `x`.
  Ties(const Matrix& x, const Indices& candidates);

  /// Ascending. The vectors and matrices below have an entry or a column for each of them.
  [[nodiscard]] const Indices& columns() const { return columns_; }
  /// The position among `columns`, if this column is tied.
  [[nodiscard]] std::optional<std::size_t> place_of(std::size_t column) const;

  /// How far each follows, on average, when the one at this place rises by 1.
  [[nodiscard]] Vector followers(std::size_t place) const;

  /// Changes of the tied columns, in the uncorrelated coordinates that are most like them (ZCA whitening).
  [[nodiscard]] Matrix whitened(const Matrix& changes) const;
  /// The way back. A change of any one such coordinate keeps the ties.
  [[nodiscard]] Matrix coloured(const Matrix& changes) const;

 private:
  Indices columns_;
  Vector deviations_;
  /// The eigenvectors of their correlation matrix, and the roots of its eigenvalues, leaving out those that are 0.
  Matrix axes_;
  Vector lengths_;
};

}  // namespace flockfit::model
