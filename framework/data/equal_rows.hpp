// Rows that repeat each other.
#pragma once

#include "data/matrix.hpp"

namespace flockfit::data {

/// For each row, the position of the first row with the same cells. A missing cell equals another missing cell.
[[nodiscard]] Indices first_equal_rows(const Matrix& x);

/// How many of the new rows have both the features and the target of an old row.
[[nodiscard]] std::size_t count_known_rows(const Matrix& old_x, const Vector& old_y, const Matrix& new_x,
                                           const Vector& new_y);

/// How rows repeat each other's features.
struct Repeats {
  Repeats(const Matrix& x, const Vector& y);

  /// Whether the repeats are copies of whole rows. If more than a few have another target, they are measurements of
  /// their own, and those that agree do so by chance.
  [[nodiscard]] bool are_copies() const { return count > 0 && copies * 20 >= count * 19; }

  /// As `first_equal_rows` gives them.
  Indices firsts;
  /// The number of rows that repeat an earlier one, and of those that also have its target.
  std::size_t count = 0;
  std::size_t copies = 0;
};

}  // namespace flockfit::data
