#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "io/table/grid.hpp"

namespace flockfit::data {

/// The values of data.missing and data.not_missing.
class MissingMarks {
 public:
  MissingMarks(const std::vector<std::string>& marks, std::vector<std::string> spared);

  [[nodiscard]] bool has(double number) const { return std::ranges::find(numbers_, number) != numbers_.end(); }
  [[nodiscard]] bool has(const Cell& cell) const;
  [[nodiscard]] bool spares(std::string_view word) const { return std::ranges::count(spared_, word) > 0; }

 private:
  std::vector<double> numbers_;
  std::unordered_set<std::string> keys_;
  std::vector<std::string> spared_;
};

/// Some cells of a column that a message is about.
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
  const Grid* grid;
  const MissingMarks* missing;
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

  /// Whether a cell that is no number or date stands for a missing one.
  [[nodiscard]] bool is_gap(const Cell& cell) const;

  /// "'x' in row 7"
  [[nodiscard]] std::string name_cell(std::size_t index) const;

  /// "'x' in row 7, 'y' in row 9 and 12 more"
  [[nodiscard]] std::string name_cells(const CellTally& tally) const;
};

}  // namespace flockfit::data
