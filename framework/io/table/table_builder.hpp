#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/table/cell_grid.hpp"
#include "io/table/column_reader.hpp"
#include "io/table/headings.hpp"
#include "io/table/read_table.hpp"
#include "io/table/stray_rows.hpp"

namespace flockfit::data {

/// Turns a file's cells into tables, all at once or piece by piece. The first piece gives the names. Throws InputError.
class TableBuilder {
 public:
  TableBuilder(ReadOptions options, std::vector<KnownColumn> known);

  /// Takes the rows out of the grid. Unless this is the `last` piece, any that could be a footer stay there until more
  /// have come. `delimiter` is 0 for a format that has none.
  [[nodiscard]] Table take(CellGrid& grid, char delimiter, bool last);

  /// The grid's column that a column of the table came from.
  [[nodiscard]] std::size_t source_of(std::size_t column) const { return headings_.columns[column].column; }

 private:
  /// Returns the first data row.
  [[nodiscard]] std::size_t read_head(const CellGrid& grid, Notes& notes);
  void check_separators(const CellGrid& grid, std::size_t first, bool is_head) const;
  void check_widths(const CellGrid& grid, std::size_t first, std::size_t end, char delimiter, Notes& notes) const;
  [[nodiscard]] ReadOptions options_for_new_data() const;

  ReadOptions options_;
  std::vector<KnownColumn> known_;
  ColumnReader columns_;
  EmptyRows empty_rows_;
  Headings headings_;
  bool has_header_ = false;
  /// Set by the first piece.
  std::optional<StrayRows> strays_;
};

}  // namespace flockfit::data
