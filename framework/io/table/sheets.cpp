#include "io/table/sheets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "data/times.hpp"
#include "io/table/cell.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/table.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

bool has_content(const CellGrid& grid, std::size_t column) {
  return grid.count_filled(column, 0, grid.rows(), 1) > 0;
}

/// Fills merged cells, a row at a time. It never fills a row or a column that has no content of its own: such merges
/// only make cells larger, and repeating them would invent samples, or a copy of the target among the inputs.
class MergedCells {
 public:
  MergedCells(const CellGrid& grid, std::vector<CellRange> merges)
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
    // A summary row is later recognized by its empty cells, so those are not filled.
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
  /// The most recent merged range that covers a column.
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

  /// Whether the row is a summary. "Average" counts as its label only below a number or a time, since it can be a
  /// category.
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

  /// The merged ranges that start in this row, from left to right, clipped to the grid and without overlaps.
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

  const CellGrid& grid_;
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

/// Repeats the value of merged cells, and turns the times of day in a column of durations into days.
CellGrid apply_formatting(CellGrid grid, const SheetFormatting& formatting) {
  if (formatting.merged.empty() && formatting.duration_columns.empty()) return grid;
  MergedCells merged(grid, formatting.merged);
  RowChunk chunk;
  std::vector<Cell> cells(grid.columns());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) {
      Cell& cell = cells[column] = grid.at(row, column);
      const bool is_clock = cell.kind == CellKind::time && cell.value >= 0 && cell.value <= seconds_per_day;
      if (is_clock && formatting.duration_columns.contains(column)) cell = number_cell(cell.value / seconds_per_day);
    }
    merged.fill(row, cells);
    for (std::size_t column = 0; column < cells.size(); ++column) chunk.put(column, cells[column]);
    chunk.end_row(grid.place(row));
  }
  return CellGrid(std::move(chunk));
}

/// Hidden rows and columns are read like any others. The notes name those that have content within the range.
void note_hidden_cells(const CellGrid& grid, const SheetFormatting& formatting, const CellRange& range, Notes& notes) {
  std::vector<std::string> rows;
  for (std::size_t index = 0; index < grid.rows() && !formatting.hidden_rows.empty(); ++index) {
    const std::size_t row = grid.place(index).number - 1;
    if (formatting.hidden_rows.contains(row) && contains(range, row, range.first_column))
      rows.push_back(std::to_string(row + 1));
  }
  note_hidden("hidden row", rows, notes);

  std::vector<std::string> columns;
  std::vector<CellRange> spans = formatting.hidden_columns;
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

std::size_t sheet_named(const std::vector<ContainerPart>& sheets, const std::string& name) {
  const std::vector<std::string> names = names_of_all(sheets);
  const auto found = std::ranges::find(names, name_key(name), [](const std::string& each) { return name_key(each); });
  if (found != names.end()) return found - names.begin();
  const std::size_t position = whole_number(name).value_or(0);
  if (position >= 1 && position <= sheets.size()) return position - 1;
  throw InputError("data.sheet: it has no sheet {}. {}", quote(name), suggest(name, names));
}

enum class SheetContent { nothing, remarks, table };

/// Tells a table from a cover sheet, which has only a few values, such as a date or a version.
SheetContent classify_sheet(Container& workbook, std::size_t sheet) {
  constexpr std::size_t values_of_a_table = 4;
  constexpr std::size_t most_seen = 10'000;
  std::size_t seen = 0;
  std::size_t values = 0;
  workbook.read(sheet, [&](std::size_t, std::size_t, const Cell& cell) {
    values += is_value(content_of(cell)) ? 1 : 0;
    return ++seen < most_seen && values < values_of_a_table;
  });
  if (values >= values_of_a_table) return SheetContent::table;
  return seen > 0 ? SheetContent::remarks : SheetContent::nothing;
}

std::size_t first_sheet_with_a_table(Container& workbook, Notes& notes) {
  const std::vector<ContainerPart>& sheets = workbook.parts();
  if (sheets.empty()) throw InputError("it has no sheets. Check the file.");
  if (sheets.size() == 1) return 0;
  constexpr std::size_t most_classified = 20;
  std::vector<SheetContent> contents(std::min(sheets.size(), most_classified));
  for (std::size_t sheet = 0; sheet < contents.size(); ++sheet) {
    if (!sheets[sheet].hidden) contents[sheet] = classify_sheet(workbook, sheet);
  }
  const std::size_t chosen = std::ranges::max_element(contents) - contents.begin();
  std::vector<std::string> others;
  for (std::size_t sheet = 0; sheet < contents.size(); ++sheet) {
    if (sheet != chosen && contents[sheet] != SheetContent::nothing) others.push_back(quote(sheets[sheet].name));
  }
  if (!others.empty()) {
    notes.push_back(fmt::format("sheet {} is read, and not {}. data.sheet chooses.", quote(sheets[chosen].name),
                                join(others, ", ")));
  }
  return chosen;
}

}  // namespace

CellRange parse_range(std::string_view text) {
  std::string plain = name_key(text);
  std::erase(plain, '$');
  const std::size_t colon = plain.find(':');
  const auto first = parse_address(plain.substr(0, colon));
  const auto last = colon == std::string::npos ? CellAddress{} : parse_address(plain.substr(colon + 1));
  if (!first || !last || (last->row != 0 && last->row < first->row) ||
      (last->column != 0 && last->column < first->column)) {
    throw InputError("data.range is {}. Give the top left and the bottom right cell, such as \"B2:F100\".",
                     quote(text));
  }
  CellRange range;
  if (first->row != 0) range.first_row = first->row - 1;
  if (first->column != 0) range.first_column = first->column - 1;
  if (last->row != 0) range.end_row = last->row;
  if (last->column != 0) range.end_column = last->column;
  return range;
}

void GridBuilder::put(std::size_t row, std::size_t column, Cell cell) {
  if (row < row_) throw InputError("its rows are out of order. Save it again.");
  if (row > row_) chunk_.end_row({.number = row_ + 1});
  row_ = row;
  cell.text = trimmed(cell.text);
  chunk_.put(column, cell);
}

CellGrid GridBuilder::finish() {
  chunk_.end_row({.number = row_ + 1});
  return CellGrid(std::move(chunk_));
}

CellGrid read_sheet(Container& workbook, const ReadOptions& options, Notes& notes,
                    std::vector<CellRange>* hidden_columns) {
  const std::size_t sheet =
      options.sheet.empty() ? first_sheet_with_a_table(workbook, notes) : sheet_named(workbook.parts(), options.sheet);
  const CellRange range = options.range.empty() ? CellRange{} : parse_range(options.range);
  GridBuilder builder;
  std::size_t uncalculated = 0;
  std::string first_uncalculated;
  const SheetFormatting formatting = workbook.read(sheet, [&](std::size_t row, std::size_t column, const Cell& cell) {
    const bool lacks_value = cell.text == uncalculated_formula;
    if (lacks_value && contains(range, row, column) && uncalculated++ == 0)
      first_uncalculated = fmt::format("{}{}", column_letters(column), row + 1);
    builder.put(row, column, lacks_value ? Cell{.text = "#N/A"} : cell);
    return true;
  });
  if (uncalculated > 0) {
    notes.push_back(fmt::format(
        "no value was saved for {}, starting in {}. Such cells count as missing. To calculate them, open the workbook "
        "in a spreadsheet program and save it.",
        counted(uncalculated, "formula"), first_uncalculated));
  }
  CellGrid grid = apply_formatting(builder.finish(), formatting);
  note_hidden_cells(grid, formatting, range, notes);
  if (hidden_columns != nullptr) *hidden_columns = formatting.hidden_columns;
  return grid;
}

}  // namespace flockfit::data
