#include "io/table/stray_rows.hpp"

#include <algorithm>

#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

bool occurs_above(const Grid& grid, std::size_t first, std::size_t row, std::size_t column) {
  const std::string_view word = grid.at(row, column).text;
  bool found = false;
  grid.scan(column, first, row, [&](std::size_t, const Cell& cell) {
    found = cell.text == word;
    return !found;
  });
  return found;
}

/// The first column in which the row has a word, or the number of columns.
std::size_t label_column(const Grid& grid, std::size_t row) {
  std::size_t column = 0;
  while (column < grid.columns() && content_of(grid.at(row, column)) != Content::word) ++column;
  return column;
}

bool starts_like_value(const Cell& cell) {
  if (cell.kind != CellKind::text) return true;
  return !cell.text.empty() &&
         (is_digit(cell.text.front()) || (cell.text.front() == '-' && is_digit(cell.text.back())));
}

}  // namespace

bool StrayRows::repeats_header(const Grid& grid, std::size_t row) const {
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if (text_of(grid.at(row, column)) != header_[column]) return false;
  }
  return !header_.empty();
}

// Such a row has times where the samples have numbers, and no number of its own.
bool StrayRows::gives_times_of_peaks(const Grid& grid, std::size_t row) const {
  std::size_t times = 0;
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    if (profile_.holds(column) != Content::number) continue;
    const Content content = content_of(grid.at(row, column));
    if (content == Content::number) return false;
    times += content == Content::time ? 1 : 0;
  }
  return times > 1 || (times == 1 && label_column(grid, row) < grid.columns());
}

bool StrayRows::is_stray_anywhere(const Grid& grid, std::size_t row) const {
  if (gives_times_of_peaks(grid, row)) return true;
  const std::size_t column = label_column(grid, row);
  if (column == grid.columns()) return false;
  if (repeats_header(grid, row)) return true;
  const std::string_view label = grid.at(row, column).text;
  const bool among_values = is_value(profile_.holds(column));
  if (!among_values && !label.starts_with('#') && summary_word(label) != SummaryWord::total) return false;
  const RowShape shape = profile_.shape(grid, row);
  if (shape.filled == 1 && profile_.usual_filled() > 1) return true;
  if (among_values) return mentions_summary(label);
  // A total has no date or number of its own in the column that every sample fills.
  return !label.starts_with('#') && !levels_are_known_ && grid.at(row, *profile_.first_value_column()).empty() &&
         profile_.holds(*profile_.first_value_column()) == Content::time;
}

bool StrayRows::is_footer(const Grid& grid, std::size_t first, std::size_t row) const {
  if (is_stray_anywhere(grid, row)) return true;
  const std::size_t column = label_column(grid, row);
  if (column == grid.columns()) return false;
  // Above the times of the peaks stand the peaks, whatever they are called.
  if (is_value(profile_.holds(column)) && row + 1 < grid.rows() && gives_times_of_peaks(grid, row + 1)) return true;
  const RowShape shape = profile_.shape(grid, row);
  const SummaryWord word = summary_word(grid.at(row, column).text);
  const bool is_summary =
      word == SummaryWord::total || (word == SummaryWord::statistic && !levels_are_known_ && column == shape.leading);
  const bool is_footnote = shape.fits == 0 && shape.words == shape.filled &&
                           (shape.filled < profile_.usual_filled() || (shape.filled == 1 && !levels_are_known_));
  return (is_summary || is_footnote) && (is_value(profile_.holds(column)) || !occurs_above(grid, first, row, column));
}

std::size_t StrayRows::start_of_footer(const Grid& grid, std::size_t first) const {
  constexpr std::size_t longest_footer = 50;
  std::size_t start = grid.rows();
  if (!profile_.first_value_column()) return start;
  while (start > first && grid.rows() - start < longest_footer && is_footer(grid, first, start - 1)) --start;
  return start;
}

std::vector<std::size_t> StrayRows::among(const Grid& grid, std::size_t first, std::size_t end) const {
  std::vector<std::size_t> rows;
  if (const auto column = profile_.first_value_column()) {
    grid.scan(*column, first, end, [&](std::size_t row, const Cell& cell) {
      if (!starts_like_value(cell) && !is_value(content_of(cell)) && is_stray_anywhere(grid, row)) rows.push_back(row);
      return true;
    });
  }
  return rows;
}

}  // namespace flockfit::data
