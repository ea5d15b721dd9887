// A column's cells as numbers, as times or as levels. None of these decides which of them a column is.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/table/column_cells.hpp"
#include "io/table/dates.hpp"

namespace flockfit::data {

struct Conversion {
  /// NaN where a cell is missing or odd.
  std::vector<double> values;
  std::size_t readable = 0;
  CellTally odd;
};

struct NumberConversion : Conversion {
  /// The cells that can have only a decimal point, and only a decimal comma.
  std::size_t points = 0;
  std::size_t commas = 0;
  /// A cell such as 1,234 or 1.234. One with a comma, if there is any.
  std::optional<std::size_t> two_faced;
  bool two_faced_comma = false;
};

/// `decimal_mark` is for the cells that have two readings.
[[nodiscard]] NumberConversion to_numbers(const ColumnCells& cells, char decimal_mark);

struct TimeConversion : Conversion {
  /// The order that reads the most cells. Unset if all read the same.
  std::optional<DateOrder> order;
  /// A cell that reads differently in an order which fits just as well.
  std::optional<std::size_t> two_faced;
  /// As in `Column`.
  std::vector<double> offsets;
};

/// Takes the `preferred` order where it fits as well as any, or wherever it fits at all if it is `binding`.
[[nodiscard]] TimeConversion to_times(const ColumnCells& cells, std::optional<DateOrder> preferred, bool binding);

/// Turns numbers into times if all of them spell one in the same way, and returns the name of that way. Otherwise
/// empty. Only 20200304 is unmistakable; the others need `is_expected`.
[[nodiscard]] std::string_view numbers_to_times(std::span<double> values, bool is_expected);

struct LevelConversion : Conversion {
  /// In the order of their first rows, each in its most frequent spelling.
  std::vector<std::string> levels;
  /// A cell that is spelled otherwise than its level.
  std::optional<std::size_t> respelled;
};

/// `keeps_na` makes a level of NA, unless data.missing lists it.
[[nodiscard]] LevelConversion to_levels(const ColumnCells& cells, bool keeps_na = false);

}  // namespace flockfit::data
