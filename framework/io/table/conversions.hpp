// Converts a column's cells to numbers, times or levels. The caller decides which type the column has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "io/table/cell_grid.hpp"
#include "io/table/dates.hpp"

namespace flockfit::data {

/// The values of data.missing and data.not_missing.
class MissingValues {
 public:
  MissingValues(const std::vector<std::string>& marks, std::vector<std::string> exempt);

  [[nodiscard]] bool has(double number) const { return std::ranges::find(numbers_, number) != numbers_.end(); }
  [[nodiscard]] bool has(const Cell& cell) const;
  [[nodiscard]] bool is_exempt(std::string_view word) const { return std::ranges::count(exempt_, word) > 0; }

 private:
  std::vector<double> numbers_;
  std::unordered_set<std::string> keys_;
  std::vector<std::string> exempt_;
};

/// Counts cells for a message, and keeps the indices of the first few.
struct CellTally {
  static constexpr std::size_t most_named = 3;

  std::size_t count = 0;
  std::vector<std::size_t> first_indices;

  void add(std::size_t index) {
    if (count++ < most_named) first_indices.push_back(index);
  }
};

/// The data cells of one column, indexed from 0.
struct ColumnCells {
  const CellGrid* grid;
  const MissingValues* missing;
  std::size_t column;
  std::size_t first_row;
  std::size_t size;

  /// Calls visit(index, cell) for each cell with content.
  template <class Visit>
  void for_each(const Visit& visit) const {
    grid->scan(column, first_row, first_row + size, [&](std::size_t row, const Cell& cell) {
      if (!cell.empty()) visit(row - first_row, cell);
      return true;
    });
  }

  /// Whether a cell that is not a number or a date marks a missing value.
  [[nodiscard]] bool is_missing(const Cell& cell) const;

  /// "'x' in row 7"
  [[nodiscard]] std::string name_cell(std::size_t index) const;

  /// "'x' in row 7, 'y' in row 9 and 12 more"
  [[nodiscard]] std::string name_cells(const CellTally& tally) const;
};

struct Conversion {
  /// NaN where a cell is missing or unreadable.
  std::vector<double> values;
  std::size_t readable = 0;
  CellTally unreadable;
};

struct NumberConversion : Conversion {
  /// The counts of cells that are valid only with a decimal point, and only with a decimal comma.
  std::size_t points = 0;
  std::size_t commas = 0;
  /// The index of a cell such as 1,234 or 1.234, which has two readings. One with a comma is preferred.
  std::optional<std::size_t> ambiguous;
  bool ambiguous_has_comma = false;
};

/// `decimal_mark` is for the cells that have two readings.
[[nodiscard]] NumberConversion to_numbers(const ColumnCells& cells, char decimal_mark);

struct TimeConversion : Conversion {
  /// The order that reads the most cells. Unset if all read the same.
  std::optional<DateOrder> order;
  /// A cell that reads differently in an order which fits just as well.
  std::optional<std::size_t> ambiguous;
  /// Each row's offset from UTC in seconds, or NaN. Empty if no time states one.
  std::vector<double> offsets;
};

/// Uses the `preferred` order if it reads as many cells as the best one, or over half as many if it is `binding`.
[[nodiscard]] TimeConversion to_times(const ColumnCells& cells, std::optional<DateOrder> preferred, bool binding);

/// Converts the numbers to times if all fit one date format, and returns its name, or else empty. Only the form
/// 20200304 is tried unless dates are expected.
[[nodiscard]] std::string_view numbers_to_times(std::span<double> values, bool is_expected);

struct LevelConversion : Conversion {
  /// In the order of their first rows, each in its most frequent spelling.
  std::vector<std::string> levels;
  /// The index of a cell whose spelling differs from its level's.
  std::optional<std::size_t> respelled;
};

/// `keeps_na` makes a level of NA, unless data.missing lists it.
[[nodiscard]] LevelConversion to_levels(const ColumnCells& cells, bool keeps_na = false);

}  // namespace flockfit::data
