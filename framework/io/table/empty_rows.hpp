#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "base/text.hpp"
#include "io/table/grid.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// Leaving out an empty row shifts the rows after it, which matters in a series without dates and beside a column of
/// predictions. So it is noted, and in new data ",,," counts as a row of missing values if a sample follows it.
class EmptyRows {
 public:
  explicit EmptyRows(bool is_new_data) : is_new_data_(is_new_data) {}

  /// Looks at the data rows [first, end) of the next piece.
  void find(Grid& grid, std::size_t first, std::size_t end, Notes& notes);

  /// Adds those that count to the columns, which hold the grid's rows from `first` on.
  void restore(const Grid& grid, std::size_t first, std::vector<Column>& columns) const;

 private:
  bool is_new_data_;
  /// Numbers of rows: those that no sample has followed yet, and those that count in this piece.
  std::deque<std::size_t> waiting_;
  std::vector<std::size_t> counting_;
};

}  // namespace flockfit::data
