#include "io/table/record_parser.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "io/table/cell.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// Finds a byte at rising positions of a text. It compares 64 bytes at once and keeps a bit for each, because a call of
/// memchr for every cell would take longer than storing the cell.
class ByteFinder {
 public:
  ByteFinder(std::string_view text, char byte) : text_(text), byte_(byte), bits_(matches_at(0)) {}

  /// The first position in [start, limit) that holds the byte, or `limit`.
  [[nodiscard]] std::size_t find(std::size_t start, std::size_t limit) {
    for (; start < limit; start = first_ + window) {
      if (start >= first_ + window) bits_ = matches_at(first_ = start);
      if (const std::uint64_t ahead = bits_ >> (start - first_); ahead != 0) {
        return std::min(start + std::countr_zero(ahead), limit);
      }
    }
    return limit;
  }

 private:
  static constexpr std::size_t window = 64;

  [[nodiscard]] std::uint64_t matches_at(std::size_t first) const {
    using Bytes = char __attribute__((vector_size(16)));
    std::uint64_t bits = 0;
    if (text_.size() - first < window) {
      for (std::size_t at = first; at < text_.size(); ++at) bits |= std::uint64_t{text_[at] == byte_} << (at - first);
      return bits;
    }
#pragma GCC unroll 4
    for (std::size_t at = 0; at < window; at += sizeof(Bytes)) {
      Bytes bytes;
      std::memcpy(&bytes, text_.data() + first + at, sizeof bytes);
      const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(bytes == byte_);
      bits |= (bit_of_each_byte(low) | bit_of_each_byte(high) << 8) << at;
    }
    return bits;
  }

  /// Each byte of `word` is 0 or 0xFF. The product gathers one bit of each in its top byte.
  static std::uint64_t bit_of_each_byte(std::uint64_t word) {
    static_assert(std::endian::native == std::endian::little);
    return (word & 0x8040201008040201) * 0x0101010101010101 >> 56;
  }

  std::string_view text_;
  char byte_;
  std::size_t first_ = 0;
  std::uint64_t bits_;
};

/// Finds line ends at rising positions. It remembers the next of each kind, so that no text is searched twice.
class LineEnds {
 public:
  explicit LineEnds(std::string_view text) : text_(text), feed_(text.find('\n')), return_(text.find('\r')) {}

  [[nodiscard]] std::size_t from(std::size_t start) {
    if (feed_ < start) feed_ = text_.find('\n', start);
    if (return_ < start) return_ = text_.find('\r', start);
    return std::min({feed_, return_, text_.size() - 1});
  }

 private:
  std::string_view text_;
  std::size_t feed_;
  std::size_t return_;
};

/// Most cells pass this test, and need no trimming.
bool has_ends_of_number(std::string_view cell) {
  return !cell.empty() && is_digit(cell.back()) && cell.front() >= '-' && cell.front() <= '9';
}

}  // namespace

void RecordParser::feed(std::string_view lines) {
  std::string without_tabs;
  if (delimiter_ == ' ' && lines.find('\t') != std::string_view::npos) {
    without_tabs = lines;
    std::ranges::replace(without_tabs, '\t', ' ');
    lines = without_tabs;
  }
  error_.guard([&] { split_lines(lines); });
}

void RecordParser::split_lines(std::string_view lines) {
  LineEnds line_ends(lines);
  ByteFinder delimiters(lines, delimiter_);
  // Each turn leaves `end` at the delimiter or line end after the last cell that it read.
  for (std::size_t start = 0, end = 0; start < lines.size(); start = end + 1) {
    const std::size_t line_end = line_ends.from(start);
    if (column_ == 0 && start < line_end) chunk_.expect_rows((lines.size() - start) / (line_end + 1 - start));
    const bool is_open = !quoted_.empty();
    const auto cell = [&] { return std::string_view(lines.data() + start, end - start); };
    end = delimiters.find(start, line_end);
    while (!is_open && end < line_end && has_ends_of_number(cell())) {
      chunk_.put(column_++, {.text = cell()});
      start = end + 1;
      end = delimiters.find(start, line_end);
    }
    while (!is_open && start < end && (lines[start] == ' ' || lines[start] == '\t')) ++start;
    if (is_open || (quotes_ && cell().starts_with('"'))) {
      end = read_quoted(lines, is_open ? start : start + 1);
      if (end == lines.size()) return;
      add_cell(quoted_, true);
      quoted_.clear();
    } else if (column_ > 0 || start < line_end) {
      add_cell(cell(), false);
    }
    if (is_line_end(lines[end])) end_row(lines[end]);
  }
}

std::size_t RecordParser::read_quoted(std::string_view lines, std::size_t start) {
  const auto is_blank = [this](char letter) { return (letter == ' ' || letter == '\t') && letter != delimiter_; };
  while (true) {
    const std::size_t mark = std::min(lines.find('"', start), lines.size());
    quoted_ += lines.substr(start, mark - start);
    if (mark + 1 >= lines.size()) return lines.size();
    start = mark + 1;
    if (lines[start] == '"') {
      quoted_ += lines[start++];
      continue;
    }
    while (start + 1 < lines.size() && is_blank(lines[start])) ++start;
    if (lines[start] == delimiter_ || is_line_end(lines[start])) return start;
    quoted_ += lines.substr(mark, start - mark);
  }
}

RowChunk RecordParser::take() {
  error_.rethrow();
  RowChunk unfinished;
  for (std::size_t column = 0; column < column_; ++column) unfinished.put(column, chunk_.at(chunk_.rows(), column));
  rows_seen_ = 0;
  first_swallowing_row_ = 0;
  return std::exchange(chunk_, std::move(unfinished));
}

void RecordParser::add_cell(std::string_view cell, bool is_quoted) {
  if (is_quoted && std::ranges::any_of(cell, is_line_end)) {
    broken_cell_ = cell;
    broken_column_ = column_;
  }
  if (has_ends_of_number(cell)) return chunk_.put(column_++, {.text = cell});
  // Between spaces there are no empty cells, and a comment mark before the names is not one of them.
  if (delimiter_ == ' ' && ((cell.empty() && !is_quoted) || (column_ == 0 && (cell == "#" || cell == "%")))) return;
  // Programs write "" for a missing value in a single column, where an empty line would be no row at all.
  if (delimiter_ == no_delimiter && is_quoted && cell.empty()) cell = "NA";
  cell = trimmed(cell);
  // If a file was saved with one delimiter and then with another, its empty rows become cells such as ";;;".
  if (std::ranges::all_of(cell, [](char letter) { return letter == ',' || letter == ';'; })) cell = {};
  chunk_.put(column_++, {.text = cell});
}

void RecordParser::end_row(char terminator) {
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
