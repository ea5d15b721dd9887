#include "io/table/sheet_marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "data/times.hpp"
#include "io/table/cell_content.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

bool has_content(const Grid& grid, std::size_t column) {
  return grid.count_filled(column, 0, grid.rows(), 1) > 0;
}

/// Fills merged cells, a row at a time. It never fills a row or a column that has no content of its own: such merges
/// only make cells larger, and repeating them would invent samples, or a copy of the target among the inputs.
class MergedCells {
 public:
  MergedCells(const Grid& grid, std::vector<CellRange> merges)
      : grid_(grid), merges_(std::move(merges)), columns_(grid.columns()) {
    std::ranges::sort(merges_, {}, [](const CellRange& each) { return std::pair(each.first_row, each.first_column); });
    for (std::size_t column = 0; column < columns_.size(); ++column)
      columns_[column].has_content = has_content(grid, column);
  }

  /// Takes the grid's rows in order.
  void fill(std::size_t index, std::span<Cell> cells) {
    const std::size_t row = grid_.place(index).number - 1;
    const std::vector<CellRange> starting = starting_in(row);
    if (starting.empty() && row >= end_row_) return;
    // A summary is recognized by its label and its gaps, so it keeps them.
    const bool keeps_gaps = is_summary(index);
    if (!keeps_gaps) repeat(row, cells);
    // Titles and group names stay in their first column, which is how they are told from names and samples.
    const bool spreads = has_value_beside(starting, cells);
    for (const CellRange& merge : starting) {
      end_row_ = std::max(end_row_, merge.end_row);
      for (std::size_t column = merge.first_column; column < merge.end_column; ++column) {
        columns_[column].end_row = merge.end_row;
        columns_[column].cell = spreads || column == merge.first_column ? cells[merge.first_column] : Cell{};
      }
    }
    if (!keeps_gaps) repeat(row, cells);
  }

 private:
  /// The latest merge in a column.
  struct Cover {
    bool has_content = false;
    std::size_t end_row = 0;
    Cell cell;
  };

  void repeat(std::size_t row, std::span<Cell> cells) const {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const Cover& cover = columns_[column];
      if (row < cover.end_row && cover.has_content && !cover.cell.empty()) cells[column] = cover.cell;
    }
  }

  /// "Average" can be a category too, but not under a number or a time.
  [[nodiscard]] bool is_summary(std::size_t index) const {
    bool has_label = false;
    bool has_value = false;
    for (std::size_t column = 0; index > 0 && column < grid_.columns(); ++column) {
      const Cell cell = grid_.at(index, column);
      const Content content = content_of(cell);
      has_value = has_value || is_value(content);
      if (content != Content::word || has_label) continue;
      const bool is_under_value = is_value(content_of(grid_.at(index - 1, column)));
      has_label = is_under_value ? mentions_summary(cell.text) : summary_word(cell.text) == SummaryWord::total;
    }
    return has_label && has_value;
  }

  /// From left to right, cut to the grid, and without any that overlap the one before.
  std::vector<CellRange> starting_in(std::size_t row) {
    std::vector<CellRange> starting;
    for (; next_ < merges_.size() && merges_[next_].first_row <= row; ++next_) {
      CellRange merge = merges_[next_];
      merge.end_column = std::min(merge.end_column, columns_.size());
      const bool overlaps = !starting.empty() && merge.first_column < starting.back().end_column;
      if (merge.first_row == row && merge.first_column < merge.end_column && !overlaps) starting.push_back(merge);
    }
    return starting;
  }

  /// Whether the row has a number or a time that is not merged across columns.
  static bool has_value_beside(const std::vector<CellRange>& merges, std::span<const Cell> cells) {
    auto merge = merges.begin();
    for (std::size_t column = 0; column < cells.size(); ++column) {
      while (merge != merges.end() && merge->end_column <= column) ++merge;
      const bool is_wide =
          merge != merges.end() && merge->first_column <= column && merge->end_column > merge->first_column + 1;
      if (!is_wide && is_value(content_of(cells[column]))) return true;
    }
    return false;
  }

  const Grid& grid_;
  std::vector<CellRange> merges_;
  std::size_t next_ = 0;
  /// No merge that has started reaches this row.
  std::size_t end_row_ = 0;
  std::vector<Cover> columns_;
};

void note_hidden(std::string_view noun, const std::vector<std::string>& names, Notes& notes) {
  constexpr std::size_t most_named = 5;
  if (names.empty()) return;
  notes.push_back(fmt::format("it has {} ({}). Hidden cells are read like the others.", counted(names.size(), noun),
                              first_few(names, most_named)));
}

}  // namespace

Grid apply_marks(Grid grid, const SheetMarks& marks) {
  if (marks.merged.empty() && marks.duration_columns.empty()) return grid;
  MergedCells merged(grid, marks.merged);
  Block block;
  std::vector<Cell> cells(grid.columns());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      Cell& cell = cells[column] = grid.at(row, column);
      const bool is_clock = cell.kind == CellKind::time && cell.value >= 0 && cell.value <= seconds_per_day;
      if (is_clock && marks.duration_columns.contains(column)) cell = number_cell(cell.value / seconds_per_day);
    }
    merged.fill(row, cells);
    for (std::size_t column = 0; column < cells.size(); ++column) block.put(column, cells[column]);
    block.end_row(grid.place(row));
  }
  return Grid(std::move(block));
}

void note_hidden_cells(const Grid& grid, const SheetMarks& marks, const CellRange& range, Notes& notes) {
  std::vector<std::string> rows;
  for (std::size_t index = 0; index < grid.rows() && !marks.hidden_rows.empty(); ++index) {
    const std::size_t row = grid.place(index).number - 1;
    if (marks.hidden_rows.contains(row) && contains(range, row, range.first_column))
      rows.push_back(std::to_string(row + 1));
  }
  note_hidden("hidden row", rows, notes);

  std::vector<std::string> columns;
  std::vector<CellRange> spans = marks.hidden_columns;
  std::ranges::sort(spans, {}, &CellRange::first_column);
  std::size_t column = range.first_column;
  for (const CellRange& span : spans) {
    const std::size_t end = std::min({span.end_column, range.end_column, grid.columns()});
    for (column = std::max(column, span.first_column); column < end; ++column) {
      if (has_content(grid, column)) columns.push_back(column_letters(column));
    }
  }
  note_hidden("hidden column", columns, notes);
}

}  // namespace flockfit::data
