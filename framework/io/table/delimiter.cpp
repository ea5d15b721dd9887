#include "io/table/delimiter.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "base/error.hpp"
#include "io/table/cell_content.hpp"
#include "io/table/record_parser.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

std::string_view first_lines(std::string_view lines) {
  constexpr std::size_t most_lines = 200;
  constexpr std::size_t fewest_lines = 8;
  constexpr std::size_t enough_bytes = 1 << 16;
  std::size_t end = 0;
  for (std::size_t count = 0; count < most_lines && (count < fewest_lines || end < enough_bytes); ++count) {
    const std::size_t line_end = lines.find_first_of("\r\n", lines.find_first_not_of("\r\n", end));
    if (line_end == std::string_view::npos) break;
    end = line_end + 1;
  }
  return lines.substr(0, end);
}

/// Rows of one width count once each, and up to twice by their share of numbers and dates. The best width counts.
double regularity(const Grid& grid) {
  std::map<std::size_t, double> by_width;
  double best = 0;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const std::size_t width = grid.place(row).width;
    if (width < 2) continue;
    double words = 0;
    for (std::size_t column = 0; column < std::min(width, grid.columns()); ++column) {
      words += content_of(grid.at(row, column)) == Content::word ? 1 : 0;
    }
    best = std::max(best, by_width[width] += 2 - words / static_cast<double>(width));
  }
  return best;
}

/// Whether the lines are a name and then values, which may hold the delimiter: 1,5 or 2020-03-04 18:00.
bool is_one_column(std::string_view lines, char delimiter) {
  const Grid whole = first_rows(lines, no_delimiter);
  std::size_t values = 0;
  std::size_t split_words = 0;
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    const Cell line = whole.at(row, 0);
    const bool splits = line.text.find(delimiter) != std::string_view::npos;
    if (is_value(content_of(line))) {
      ++values;
    } else if (splits && (values > 0 || delimiter != ' ')) {
      ++split_words;
    }
  }
  if (values == 0 || split_words > (delimiter == ' ' ? values / 10 : 0)) return false;
  // "12 345" under "x y" is two columns, and so is "1,5" if every line has its comma.
  const Grid parts = first_rows(lines, delimiter);
  if (parts.rows() == 0) return true;
  const std::size_t width = parts.place(0).width;
  if (delimiter == ' ')
    return content_of(whole.at(0, 0)) == Content::time || width == 1 || width != parts.place(parts.rows() - 1).width;
  return parts.find_place(0, parts.rows(), [&](RowPlace place) { return place.width != width; }) < parts.rows() ||
         width == 1;
}

}  // namespace

char delimiter_named(std::string_view name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  if (name == "none") return no_delimiter;
  if (name.size() == 1 && name.find_first_of("\"\r\n") == std::string_view::npos) return name.front();
  throw InputError(R"(data.delimiter is {}. Give one character, such as ";", or "tab", "space" or "none".)",
                   quote(name));
}

Grid first_rows(std::string_view lines, char delimiter) {
  RecordParser parser(delimiter);
  parser.feed(first_lines(lines));
  return Grid(parser.take());
}

char detect_delimiter(std::string_view lines) {
  lines = first_lines(lines);
  // Of equals the first wins, as it is less likely to stand inside a cell.
  std::string candidates = "\t;,| ";
  std::erase_if(candidates, [&](char each) {
    return lines.find_first_of(each == ' ' ? " \t" : std::string{each}) == std::string_view::npos;
  });
  char best = candidates.size() == 1 ? candidates.front() : no_delimiter;
  if (candidates.size() > 1) {
    double best_score = 0;
    for (const char candidate : candidates) {
      // Spaces stand inside many cells, so they have to be clearly better.
      const double score = regularity(first_rows(lines, candidate)) * (candidate == ' ' ? 0.9 : 1);
      if (score <= best_score) continue;
      best_score = score;
      best = candidate;
    }
  }
  return (best == ',' || best == ' ') && is_one_column(lines, best) ? no_delimiter : best;
}

}  // namespace flockfit::data
