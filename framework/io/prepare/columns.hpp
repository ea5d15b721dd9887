// Which columns of a table play which part, as far as names and types decide it.
#pragma once

#include <span>
#include <vector>

#include "io/prepare/prepare.hpp"

namespace flockfit::data {

/// A column that may become a feature.
struct Offer {
  const Column* column = nullptr;
  /// The user asked for it by name, so it stays even if it looks like an identifier or a date.
  bool named = false;
};

/// The columns that a list of names, positions and "first:last" runs stands for, each once.
[[nodiscard]] std::vector<Offer> listed_columns(const Table& table, const std::vector<std::string>& list,
                                                std::string_view key);

/// The columns that could be the target when none is named: those that are no times and have no other part.
[[nodiscard]] std::vector<const Column*> target_candidates(const Table& table, const Recipe& recipe);

/// At least one, and all of numbers. Throws InputError.
[[nodiscard]] std::vector<const Column*> target_columns(const Table& table, const Recipe& recipe);

/// Those of data.features, or else all, without the ignored ones, the targets and the groups' column.
[[nodiscard]] std::vector<Offer> offered_columns(const Table& table, const Recipe& recipe);

/// Whether the column holds dates and was not asked for by name. In time order such a column is no feature, because
/// every later date lies outside the training range, where a kernel has nothing to go by.
[[nodiscard]] bool is_unnamed_date(const Offer& offer);

/// Whether there are two values besides NaN that differ by more than rounding, as 0.3 and 0.1 + 0.2 do not.
[[nodiscard]] bool cells_vary(std::span<const double> cells);

}  // namespace flockfit::data
