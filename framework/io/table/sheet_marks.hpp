// What merged, hidden and duration cells mean for the table, in either format of workbook.
#pragma once

#include "base/text.hpp"
#include "io/table/container.hpp"
#include "io/table/grid.hpp"

namespace flockfit::data {

/// Repeats the value of merged cells, and turns the times of day in a column of durations into days.
[[nodiscard]] Grid apply_marks(Grid grid, const SheetMarks& marks);

/// Hidden rows and columns are read like any others. The notes name those that have content within the range.
void note_hidden_cells(const Grid& grid, const SheetMarks& marks, const CellRange& range, Notes& notes);

}  // namespace flockfit::data
