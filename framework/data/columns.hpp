// Which columns of a table play which part, as far as names and types decide it.
#pragma once

#include <span>
#include <vector>

#include "data/dataset.hpp"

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

/// At least one, and all of numbers. Throws InputError.
[[nodiscard]] std::vector<const Column*> target_columns(const Table& table, const Recipe& recipe);

/// Those of data.features, or else all, without the ignored ones, the targets and the groups' column.
[[nodiscard]] std::vector<Offer> offered_columns(const Table& table, const Recipe& recipe);

/// Whether there are two different values besides NaN.
[[nodiscard]] bool cells_vary(std::span<const double> cells);

}  // namespace flockfit::data
