#pragma once

#include <cstdint>
#include <vector>

#include "data/matrix.hpp"

namespace flockfit::data {

/// Positions of a table's rows.
struct TestSplit {
  Indices train;
  Indices test;
};

/// How many of so many rows are for testing. Throws InputError for a fraction that is no share.
[[nodiscard]] std::size_t test_row_count(std::size_t rows, double fraction);

/// At random, and each part in the order of `rows`. `groups` is empty or has a number below its size for each of the
/// table's rows; a group stays whole.
[[nodiscard]] TestSplit split_at_random(const Indices& rows, const Indices& groups, double fraction,
                                        std::uint64_t seed);

/// The end of `rows` is for testing. The cut moves so as not to part a group, nor rows of one time if it can do so
/// nearby. `times` is empty or has one for each of the table's rows.
[[nodiscard]] TestSplit split_at_end(const Indices& rows, const Indices& groups, const std::vector<double>& times,
                                     double fraction);

/// Sorts by time. Rows of one time keep their order, which is read from the end in a file with the newest row first.
void sort_by_time(Indices& rows, const std::vector<double>& times);

/// Brings each group's rows together, where its first row stands.
void gather_groups(Indices& rows, const Indices& groups);

}  // namespace flockfit::data
