#include "io/table/profile.hpp"

#include <algorithm>
#include <array>

#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

std::size_t upper_median(std::vector<std::size_t> counts) {
  std::ranges::sort(counts);
  return counts.empty() ? 0 : counts[counts.size() / 2];
}

bool reads_like_name(std::string_view word) {
  const auto starts = [&](std::string_view sign) { return word.starts_with(sign); };
  constexpr std::array<std::string_view, 9> signs{"#", "<", ">", "~", "-", "≤", "≥", "＜", "＞"};
  return !is_digit(word.front()) && std::ranges::none_of(signs, starts) && word != "inf" && word != "Inf";
}

bool could_be_data(const Grid& grid, std::size_t row) {
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    const Cell cell = grid.at(row, column);
    const Content content = content_of(cell);
    if (is_value(content)) return true;
    if (content == Content::word && mentions_summary(cell.text)) return false;
  }
  return grid.columns() == 1;
}

/// Some rows of the lower half of the head, which is past any titles.
std::vector<std::size_t> likely_data_rows(const Grid& grid) {
  constexpr std::size_t most_sampled = 25;
  const std::size_t end = std::min(grid.rows(), head_rows);
  std::vector<std::size_t> sampled;
  std::vector<std::size_t> likely;
  for (std::size_t row = end / 2; row < end; row += end / 2 / most_sampled + 1) {
    sampled.push_back(row);
    if (could_be_data(grid, row)) likely.push_back(row);
  }
  return likely.empty() ? sampled : likely;
}

}  // namespace

Profile::Profile(const Grid& grid) : contents_(grid.columns(), Content::nothing) {
  std::vector<std::size_t> filled;
  std::vector<std::size_t> widths;
  std::vector<ContentCounts> counts(grid.columns());
  for (const std::size_t row : likely_data_rows(grid)) {
    widths.push_back(grid.place(row).width);
    filled.push_back(0);
    for (std::size_t column = 0; column < grid.columns(); ++column) {
      const Content content = content_of(grid.at(row, column));
      counts[column].add(content);
      if (content != Content::nothing) ++filled.back();
    }
  }
  std::ranges::transform(counts, contents_.begin(), &ContentCounts::prevailing);
  usual_filled_ = upper_median(filled);
  usual_width_ = upper_median(widths);
}

void Profile::expect(std::size_t column, Content content) {
  if (column >= contents_.size()) contents_.resize(column + 1, Content::nothing);
  contents_[column] = content;
}

std::optional<std::size_t> Profile::first_value_column() const {
  const auto found = std::ranges::find_if(contents_, is_value);
  return found == contents_.end() ? std::nullopt : std::optional<std::size_t>(found - contents_.begin());
}

RowShape Profile::shape(const Grid& grid, std::size_t row) const {
  RowShape shape;
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    const Cell cell = grid.at(row, column);
    if (cell.empty()) continue;
    if (shape.filled++ == 0) shape.leading = column;
    const Content content = content_of(cell);
    if (content == Content::word) ++shape.words;
    if ((content == Content::word && is_value(holds(column))) ||
        (content == Content::time && holds(column) == Content::number)) {
      ++shape.clashes;
      if (content == Content::time || reads_like_name(cell.text)) ++shape.names;
    } else if (is_value(content) && holds(column) != Content::word) {
      ++shape.fits;
    }
  }
  return shape;
}

}  // namespace flockfit::data
