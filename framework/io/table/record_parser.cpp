#include "io/table/record_parser.hpp"

#include <algorithm>
#include <new>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "io/table/cell.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };

}  // namespace

RecordParser::RecordParser(char delimiter, bool quotes) : delimiter_(delimiter) {
  csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  constexpr unsigned char no_byte_of_utf8 = 0xFE;
  if (!quotes) csv_set_quote(&parser_, no_byte_of_utf8);
  // The library's buffer for a cell grows by this much at a time.
  csv_set_blk_size(&parser_, 4096);
}

void RecordParser::feed(std::string_view lines) {
  has_seen_quotes_ = has_seen_quotes_ || lines.find('"') != std::string_view::npos;
  std::string without_tabs;
  if (delimiter_ == ' ' && lines.find('\t') != std::string_view::npos) {
    without_tabs = lines;
    std::ranges::replace(without_tabs, '\t', ' ');
    lines = without_tabs;
  }
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    auto& parser = *static_cast<RecordParser*>(self);
    parser.error_.guard([&] { parser.add_cell(static_cast<const char*>(text), size); });
  };
  const auto on_row = [](int terminator, void* self) {
    auto& parser = *static_cast<RecordParser*>(self);
    parser.error_.guard([&] { parser.end_row(terminator); });
  };
  if (csv_parse(&parser_, lines.data(), lines.size(), on_cell, on_row, this) != lines.size()) throw std::bad_alloc();
}

RowChunk RecordParser::take() {
  error_.rethrow();
  RowChunk unfinished;
  for (std::size_t column = 0; column < column_; ++column) unfinished.put(column, chunk_.at(chunk_.rows(), column));
  rows_seen_ = 0;
  first_swallowing_row_ = 0;
  return std::exchange(chunk_, std::move(unfinished));
}

void RecordParser::add_cell(const char* text, std::size_t size) {
  std::string_view cell(text, size);
  if (has_seen_quotes_ && std::ranges::any_of(cell, is_line_end)) {
    broken_cell_ = cell;
    broken_column_ = column_;
  }
  if (size > 0 && is_digit(cell.back()) && (is_digit(cell.front()) || cell.front() == '-')) {
    return chunk_.put(column_++, {.text = cell});
  }
  // Between spaces there are no empty cells, and a comment mark before the names is not one of them.
  if (delimiter_ == ' ' && (text == nullptr || (column_ == 0 && (cell == "#" || cell == "%")))) return;
  cell = trimmed(cell);
  // A file that was saved with one delimiter and then with another keeps the first in its empty cells.
  if (std::ranges::all_of(cell, [](char letter) { return letter == ',' || letter == ';'; })) cell = {};
  // Programs write "" for a missing value in a single column, where an empty line would be no row at all.
  if (delimiter_ == no_delimiter && text != nullptr && size == 0) cell = "NA";
  chunk_.put(column_++, {.text = cell});
}

void RecordParser::end_row(int terminator) {
  const bool second_half_of_line_end = terminator == '\n' && after_carriage_return_ && column_ == 0;
  after_carriage_return_ = terminator == '\r';
  if (second_half_of_line_end) return;
  if (!broken_cell_.empty() && first_swallowing_row_ == 0 && swallows_rows()) first_swallowing_row_ = rows_seen_ + 1;
  broken_cell_.clear();
  chunk_.end_row({++rows_seen_, column_});
  column_ = 0;
}

// Splits the row again, ignoring quotes. It has swallowed rows if its first line, its last and most others are as wide
// as itself, and have a number or a date in the same column.
bool RecordParser::swallows_rows() const {
  std::string text;
  for (std::size_t column = 0; column < column_; ++column) {
    if (column > 0) text += delimiter_;
    text += column == broken_column_ ? broken_cell_ : chunk_.at(chunk_.rows(), column).text;
  }
  std::ranges::replace_if(text, is_line_end, '\n');
  std::vector<std::vector<std::string>> lines;
  for (const std::string& line : split(text, '\n')) {
    if (line.empty()) continue;
    std::vector<std::string>& cells = lines.emplace_back(split(line, delimiter_));
    if (delimiter_ == ' ') std::erase(cells, "");
  }
  if (lines.size() < 2 || lines.front().size() < column_ || lines.back().size() < column_) return false;
  constexpr std::size_t most_searched = 200;
  for (std::size_t column = 0; column < std::min(lines.front().size(), most_searched); ++column) {
    const auto is_row = [&](const std::vector<std::string>& cells) {
      return cells.size() >= std::max(column_, column + 1) && is_value(content_of({.text = cells[column]}));
    };
    if (2 * std::ranges::count_if(lines, is_row) > std::ssize(lines)) return true;
  }
  return false;
}

}  // namespace flockfit::data
