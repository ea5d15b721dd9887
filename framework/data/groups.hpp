// Rows that depend on each other: duplicates and groups.
//
// A list of groups has a number for each row, which the rows of one group share. Functions that make such a list number
// each group by the position of its first row. An empty list means that no rows are grouped.
#pragma once

#include <vector>

#include "data/matrix.hpp"

namespace flockfit::data {

/// For each row, the position of the first row with the same cells. A missing cell equals another missing cell.
[[nodiscard]] Indices first_equal_rows(const Matrix& x);

/// How many of the new rows have both the features and the target of an old row.
[[nodiscard]] std::size_t count_known_rows(const Matrix& old_x, const Vector& old_y, const Matrix& new_x,
                                           const Vector& new_y);

/// Statistics of the rows that have the same features as an earlier row.
struct Duplicates {
  Duplicates(const Matrix& x, const Vector& y);

  /// Whether at least 95% of the duplicates also have the same target. Otherwise they are replicate measurements.
  [[nodiscard]] bool are_copies() const { return count > 0 && copies * 20 >= count * 19; }

  /// The result of `first_equal_rows`.
  Indices firsts;
  /// The number of rows that repeat an earlier one, and of those that also have its target.
  std::size_t count = 0;
  std::size_t copies = 0;
};

/// A group for each label. A row whose label is NaN is a group of its own.
[[nodiscard]] Indices groups_of_labels(const std::vector<double>& labels);

/// Groups duplicates, given the result of `first_equal_rows`. Features that over a tenth of the rows share are not
/// grouped: they are a common setting, which new rows will have too.
[[nodiscard]] Indices groups_of_equal_rows(Indices firsts);

/// Groups duplicates among rows in time order. Only adjacent ones count, since a later return is a new observation.
[[nodiscard]] Indices groups_of_equal_neighbours(const Indices& firsts);

/// Merges two groupings: rows that are together in either are together in the result. Both are numbered by first rows.
[[nodiscard]] Indices joined_groups(const Indices& a, const Indices& b);

/// The first row of each group, ascending.
[[nodiscard]] Indices first_rows(const Indices& groups);

/// The rows that are alone in their group, ascending.
[[nodiscard]] Indices lone_rows(const Indices& groups);

/// Whether at least half of the rows are alone in their group. Those are then enough to judge a model by leaving one
/// row out, which is much quicker than leaving groups out.
[[nodiscard]] bool are_mostly_alone(const Indices& groups);

/// The number of rows in the largest group.
[[nodiscard]] std::size_t largest_group(const Indices& groups);

/// The share of the targets' variance that rows of one group have in common: near 0 if the groups say nothing about
/// the target, and 1 if they decide it. Needs a group of several rows.
[[nodiscard]] double intraclass_correlation(const Indices& groups, const Vector& y);

/// Whether the groups leave enough rows on both sides of a split.
[[nodiscard]] bool can_be_split(const Indices& groups);

}  // namespace flockfit::data
