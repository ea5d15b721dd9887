#include "data/read/record_parser.hpp"

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "data/read/words.hpp"

namespace flockfit::data {

RecordParser::RecordParser(char delimiter) : delimiter_(delimiter) {
  csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, static_cast<unsigned char>(delimiter));
  // The library's buffer for a cell grows by this much at a time.
  csv_set_blk_size(&parser_, 4096);
}

void RecordParser::feed(std::string_view lines) {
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

Block RecordParser::take() {
  error_.rethrow();
  Block unfinished;
  for (std::size_t column = 0; column < column_; ++column) unfinished.put(column, block_.at(block_.rows(), column));
  rows_seen_ = 0;
  return std::exchange(block_, std::move(unfinished));
}

void RecordParser::add_cell(const char* text, std::size_t size) {
  std::string_view cell(text, size);
  if (size > 0 && is_digit(cell.back()) && (is_digit(cell.front()) || cell.front() == '-')) {
    return block_.put(column_++, {.text = cell});
  }
  // Between spaces there are no empty cells, and a comment mark before the names is not one of them.
  if (delimiter_ == ' ' && (text == nullptr || (column_ == 0 && (cell == "#" || cell == "%")))) return;
  cell = trimmed(cell);
  // A file that was saved with one delimiter and then with another keeps the first in its empty cells.
  if (std::ranges::all_of(cell, [](char letter) { return letter == ',' || letter == ';'; })) cell = {};
  // Programs write "" for a missing value in a single column, where an empty line would be no row at all.
  if (delimiter_ == no_delimiter && text != nullptr && size == 0) cell = "NA";
  block_.put(column_++, {.text = cell});
}

void RecordParser::end_row(int terminator) {
  const bool second_half_of_line_end = terminator == '\n' && after_carriage_return_ && column_ == 0;
  after_carriage_return_ = terminator == '\r';
  if (second_half_of_line_end) return;
  block_.end_row({++rows_seen_, column_});
  column_ = 0;
}

}  // namespace flockfit::data
