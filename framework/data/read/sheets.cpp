#include "data/read/sheets.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "data/read/cell_content.hpp"
#include "data/read/words.hpp"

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

Grid read_part(Container& container, std::size_t part) {
  Block block;
  std::size_t current = 0;
  container.read(part, [&](std::size_t row, std::size_t column, Cell cell) {
    if (row < current) throw InputError("its rows are out of order. Save it again.");
    if (row > current) block.end_row({.number = current + 1});
    current = row;
    cell.text = trimmed(cell.text);
    block.put(column, cell);
    return true;
  });
  block.end_row({.number = current + 1});
  return Grid(std::move(block));
}

Grid read_sheet(Container& workbook, const std::string& sheet, Notes& notes) {
  return read_part(workbook,
                   sheet.empty() ? first_sheet_with_a_table(workbook, notes) : sheet_named(workbook.parts(), sheet));
}

}  // namespace flockfit::data
