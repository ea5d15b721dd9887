#pragma once

#include <cstddef>
#include <vector>

#include "base/text.hpp"
#include "data/read_options.hpp"
#include "io/table/container.hpp"
#include "io/table/grid.hpp"

namespace flockfit::data {

/// Gathers the cells of a sheet or variable, which must come row by row.
class GridBuilder {
 public:
  void put(std::size_t row, std::size_t column, Cell cell);
  [[nodiscard]] Grid finish();

 private:
  Block block_;
  std::size_t row_ = 0;
};

/// The sheet that `options` gives by name or position, or else the first visible one that holds numbers. Its hidden
/// columns go into `hidden_columns`, if that is given.
[[nodiscard]] Grid read_sheet(Container& workbook, const ReadOptions& options, Notes& notes,
                              std::vector<CellRange>* hidden_columns = nullptr);

}  // namespace flockfit::data
