// How a table's rows are split: whether they are in time order, and which of them must stay together.
#pragma once

#include <vector>

#include "data/folds.hpp"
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
[[nodiscard]] RowSplit split_rows(const Tables& tables, const DatasetSpec& spec, const Column& target,
                                  const std::vector<ColumnRef>& predictors, Indices rows);

/// Each row's time. A row without a date takes that of the row above it, as under a merged cell. Empty without dates.
[[nodiscard]] std::vector<double> times_of_rows(const Table& table, const std::vector<const Column*>& dates);

/// Describes a split to the user. `manner` completes the sentence "Rows are split". `kind` is reported unless the test
/// rows come from a file or there are none.
[[nodiscard]] Split describe_split(const Tables& tables, bool has_test_rows, SplitKind kind, const std::string& manner);

}  // namespace flockfit::data
