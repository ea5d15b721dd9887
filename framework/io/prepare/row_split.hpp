// How a table's rows are split: whether they are in time order, and which of them must stay together.
#pragma once

#include <vector>

#include "data/test_split.hpp"
#include "io/prepare/columns.hpp"

namespace flockfit::data {

struct RowSplit {
  /// Oldest first, if the rows are in time order.
  TestSplit parts;
  /// Empty, or a group for each of the table's rows.
  Indices groups;
  bool ordered = false;
  Split description;
};

/// Splits these rows of the main table. With a test file, all of them are for training. Throws InputError.
[[nodiscard]] RowSplit split_rows(const Tables& tables, const Recipe& recipe, const Column& target,
                                  const std::vector<Offer>& offers, Indices rows);

/// Each row's time. A row without a date takes that of the row above it, as under a merged cell. Empty without dates.
[[nodiscard]] std::vector<double> times_of_rows(const Table& table, const std::vector<const Column*>& dates);

/// Puts a split into words. `manner` continues "Rows are split", and `kind` is what it is called if the test rows come
/// from the main table.
[[nodiscard]] Split describe_split(const Tables& tables, bool has_test_rows, SplitKind kind, const std::string& manner);

}  // namespace flockfit::data
