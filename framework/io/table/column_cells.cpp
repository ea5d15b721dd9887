#include "io/table/column_cells.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/text.hpp"
#include "io/table/cell_content.hpp"
#include "io/table/numbers.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

MissingMarks::MissingMarks(const std::vector<std::string>& marks, std::vector<std::string> spared)
    : spared_(std::move(spared)) {
  for (const std::string& mark : marks) {
    keys_.insert(name_key(mark));
    if (const NumberReadings readings = read_number(trimmed(mark)); readings.any())
      numbers_.push_back(readings.either());
  }
}

bool MissingMarks::has(const Cell& cell) const {
  if (keys_.empty()) return false;
  return keys_.contains(name_key(text_of(cell))) || has(read_number(cell.text).either());
}

bool ColumnCells::is_gap(const Cell& cell) const {
  return (cell.kind == CellKind::text && means_no_value(cell.text)) || missing->has(cell);
}

std::string ColumnCells::name_cell(std::size_t index) const {
  const std::size_t row = first_row + index;
  return fmt::format("{} in row {}", quote(text_of(grid->at(row, column))), grid->place(row).number);
}

std::string ColumnCells::name_cells(const CellTally& tally) const {
  std::vector<std::string> names(tally.first_indices.size());
  std::ranges::transform(tally.first_indices, names.begin(), [&](std::size_t index) { return name_cell(index); });
  const std::size_t unnamed = tally.count - names.size();
  return join(names, ", ") + (unnamed > 0 ? fmt::format(" and {} more", unnamed) : "");
}

}  // namespace flockfit::data
