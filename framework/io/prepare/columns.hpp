// Chooses a table's targets and predictors, by the columns' names and types.
#pragma once

#include <span>
#include <vector>

#include "io/prepare/prepare.hpp"

namespace flockfit::data {

/// A column of a table, and how it was selected.
struct ColumnRef {
  const Column* column = nullptr;
  /// The user asked for it by name, so it stays even if it looks like an identifier or a date.
  bool named = false;
};

/// The columns that a list of names, positions and "first:last" runs stands for, each once.
[[nodiscard]] std::vector<ColumnRef> listed_columns(const Table& table, const std::vector<std::string>& list,
                                                    std::string_view key);

/// The columns that could be the target when none is named: all but times and those that other keys claim.
[[nodiscard]] std::vector<const Column*> target_candidates(const Table& table, const DatasetSpec& spec);

/// At least one, and each of numbers or classes. Throws InputError.
[[nodiscard]] std::vector<const Column*> target_columns(const Table& table, const DatasetSpec& spec);

/// Those of data.features, or else all, without the ignored ones, the targets and the groups' column.
[[nodiscard]] std::vector<ColumnRef> predictor_columns(const Table& table, const DatasetSpec& spec);

/// Whether the column holds dates and was not selected by name. With rows in time order it is not used as a feature,
/// because every later date lies outside the training range, where a kernel cannot extrapolate.
[[nodiscard]] bool is_unnamed_date(const ColumnRef& predictor);

/// Whether any two values differ by more than rounding error. NaN is ignored.
[[nodiscard]] bool cells_vary(std::span<const double> cells);

}  // namespace flockfit::data
