// Screens out the columns that cannot be features, such as identifiers, by their names and training cells.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/matrix.hpp"
#include "io/prepare/columns.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// The role that a column's name suggests.
enum class NameKind {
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

[[nodiscard]] NameKind name_kind(const std::string& name);

/// Whether the column holds words, or else whole numbers only.
[[nodiscard]] bool holds_labels(const Column& column, const Indices& rows);

/// Whether a numeric column only identifies the rows: it counts them, perhaps with a few gaps and repeats, or it has an
/// identifier's name and hardly repeats. `is_unheaded_first` says that it is the first column and has no heading.
[[nodiscard]] bool is_row_identifier(const Column& column, const Indices& rows, bool is_unheaded_first);

/// Whether a column has enough empty cells for a model to learn what they mean.
[[nodiscard]] bool is_often_empty(const Column& column, const Indices& rows);

/// Whether the columns are a model's only features, or the covariates of a series.
enum class Use { alone, beside_lags };

/// The features that are left when constant, identifier and free-text columns are taken out, with a note on those and
/// on missing cells. Looks at these rows and no others.
[[nodiscard]] std::vector<Feature> screen_features(const std::vector<ColumnRef>& predictors, const Indices& rows,
                                                   Use use, Notes& notes);

/// The columns that `screen_features` would keep for a plain table.
[[nodiscard]] std::vector<const Column*> usable_columns(const std::vector<ColumnRef>& predictors, const Indices& rows);

/// Throws InputError if there is nothing to learn from these targets.
void require_varying_target(std::span<const double> targets, const Table& table, const std::string& name);

}  // namespace flockfit::data
