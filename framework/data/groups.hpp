// Groups of rows that must stay together. A list of groups has a number for each row, which the rows of one group
// share. Functions that make such a list number each group by the position of its first row. An empty list means that
// no rows are grouped.
#pragma once

#include <vector>

#include "data/matrix.hpp"

namespace flockfit::data {

/// A group for each label. A row whose label is NaN is a group of its own.
[[nodiscard]] Indices groups_of_labels(const std::vector<double>& labels);

/// From the result of `first_equal_rows`. Features that more than a tenth of the rows share are a usual setting, which
/// new rows will have too, so those rows are not grouped.
[[nodiscard]] Indices groups_of_equal_rows(Indices firsts);

/// The same for rows in time order. Only neighbours are grouped, since a state that returns later is a new observation.
[[nodiscard]] Indices groups_of_equal_neighbours(const Indices& firsts);

/// The smallest groups that hold those of both lists, each of which is numbered by first rows.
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
