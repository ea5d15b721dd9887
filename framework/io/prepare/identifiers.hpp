// Columns that name or number rows, and measure nothing.
#pragma once

#include <string>
#include <vector>

#include "data/matrix.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// What a column's name says about it.
enum class Naming {
  other,
  /// "cycle" or "day": it may count the rows, and still be what the target depends on.
  quantity,
  /// "No." or "area code": an identifier if its values do not repeat.
  number,
  /// "store_id": an identifier, or with few values a category.
  id,
  /// "patient" or "batch_no": what the rows were measured on.
  subject
};

[[nodiscard]] Naming naming_of(const std::string& name);

/// Whether the column holds words, or else whole numbers only.
[[nodiscard]] bool holds_labels(const Column& column, const Indices& rows);

/// Whether a column of numbers tells these rows apart and does no more: it counts them, perhaps with a few gaps and
/// repeats, or it is named as an identifier and hardly repeats. `is_unheaded_first` says that it is the first
/// column and has no heading, while others have one.
[[nodiscard]] bool numbers_rows(const Column& column, const Indices& rows, bool is_unheaded_first);

}  // namespace flockfit::data
