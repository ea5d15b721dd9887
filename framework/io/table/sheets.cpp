#include "io/table/sheets.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/table/cell_content.hpp"
#include "io/table/cell_range.hpp"
#include "io/table/sheet_marks.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

std::size_t sheet_named(const std::vector<ContainerPart>& sheets, const std::string& name) {
  std::vector<std::string> names(sheets.size());
  std::ranges::transform(sheets, names.begin(), &ContainerPart::name);
  const auto found = std::ranges::find(names, name_key(name), [](const std::string& each) { return name_key(each); });
  if (found != names.end()) return found - names.begin();
  const std::size_t position = whole_number(name).value_or(0);
  if (position >= 1 && position <= sheets.size()) return position - 1;
  throw InputError("data.sheet: it has no sheet {}. {}", quote(name), suggest(name, names));
}

enum class SheetContent { nothing, remarks, table };

/// A cover sheet has a date or a version, and a table has more values than that.
SheetContent glance_at(Container& workbook, std::size_t sheet) {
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
  constexpr std::size_t most_glanced_at = 20;
  std::vector<SheetContent> contents(std::min(sheets.size(), most_glanced_at));
  for (std::size_t sheet = 0; sheet < contents.size(); ++sheet) {
    if (!sheets[sheet].hidden) contents[sheet] = glance_at(workbook, sheet);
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

void GridBuilder::put(std::size_t row, std::size_t column, Cell cell) {
  if (row < row_) throw InputError("its rows are out of order. Save it again.");
  if (row > row_) block_.end_row({.number = row_ + 1});
  row_ = row;
  cell.text = trimmed(cell.text);
  block_.put(column, cell);
}

Grid GridBuilder::finish() {
  block_.end_row({.number = row_ + 1});
  return Grid(std::move(block_));
}

Grid read_sheet(Container& workbook, const ReadOptions& options, Notes& notes, std::vector<CellRange>* hidden_columns) {
  const std::size_t sheet =
      options.sheet.empty() ? first_sheet_with_a_table(workbook, notes) : sheet_named(workbook.parts(), options.sheet);
  const CellRange range = options.range.empty() ? CellRange{} : parse_range(options.range);
  GridBuilder builder;
  std::size_t uncalculated = 0;
  std::string first_uncalculated;
  const SheetMarks marks = workbook.read(sheet, [&](std::size_t row, std::size_t column, const Cell& cell) {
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
  Grid grid = apply_marks(builder.finish(), marks);
  note_hidden_cells(grid, marks, range, notes);
  if (hidden_columns != nullptr) *hidden_columns = marks.hidden_columns;
  return grid;
}

}  // namespace flockfit::data
