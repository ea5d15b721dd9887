// Reads the sheets of a workbook, or the variables of a MATLAB file, into a grid of cells.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "data/read_options.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/container.hpp"

namespace flockfit::data {

/// Reads "D3:AA296", "D:AA", "3:296", or "D3" for everything from that cell on. Throws InputError.
[[nodiscard]] CellRange parse_range(std::string_view text);

/// Gathers the cells of a sheet or variable, which must come row by row.
class GridBuilder {
 public:
  void put(std::size_t row, std::size_t column, Cell cell);
  [[nodiscard]] CellGrid finish();

 private:
  RowChunk chunk_;
  std::size_t row_ = 0;
};

/// The sheet that `options` gives by name or position, or else the first visible one that holds numbers. Its hidden
/// columns go into `hidden_columns`, if that is given.
[[nodiscard]] CellGrid read_sheet(Container& workbook, const ReadOptions& options, Notes& notes,
                                  std::vector<CellRange>* hidden_columns = nullptr);

/// Puts the chosen variables of a MATLAB file side by side, a sample to a row. Unless `options` has names for the
/// columns, it gets X_1, X_2 and so on. A lone cell array may have names of its own, and stays as it is.
/// New data need not have the variables of training.
[[nodiscard]] CellGrid read_variables(Container& file, ReadOptions& options, bool is_new_data, Notes& notes);

}  // namespace flockfit::data
