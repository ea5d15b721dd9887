#include "data/read/cell_range.hpp"

#include <string>

#include "base/error.hpp"
#include "data/read/words.hpp"

namespace flockfit::data {

std::optional<CellAddress> parse_address(std::string_view text) {
  constexpr std::size_t most_letters = 4;
  CellAddress address;
  std::size_t letters = 0;
  for (; letters < text.size() && !is_digit(text[letters]); ++letters) {
    const char lower = static_cast<char>(text[letters] | 0x20);
    if (lower < 'a' || lower > 'z' || letters == most_letters) return std::nullopt;
    address.column = address.column * 26 + (lower - 'a' + 1);
  }
  address.row = whole_number(text.substr(letters)).value_or(0);
  if (text.empty() || (letters < text.size() && address.row == 0)) return std::nullopt;
  return address;
}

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
