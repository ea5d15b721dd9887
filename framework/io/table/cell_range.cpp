#include "io/table/cell_range.hpp"

#include <string>

#include "base/error.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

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

}  // namespace flockfit::data
