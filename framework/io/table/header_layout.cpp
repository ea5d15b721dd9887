#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <unordered_set>

#include "io/table/headings.hpp"
#include "io/table/numbers.hpp"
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

bool could_be_data(const CellGrid& grid, std::size_t row) {
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    const Cell cell = grid.at(row, column);
    const Content content = content_of(cell);
    if (is_value(content)) return true;
    if (content == Content::word && mentions_summary(cell.text)) return false;
  }
  return grid.columns() == 1;
}

/// A sample of rows from the second half of the first `head_rows`, which is past any titles.
std::vector<std::size_t> likely_data_rows(const CellGrid& grid) {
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

/// Finds the names above the first whole row of data.
class HeaderSearch {
 public:
  HeaderSearch(const CellGrid& grid, const Profile& profile, const ReadOptions& options)
      : grid_(grid), profile_(profile), options_(options) {
    for (std::size_t row = 0; row < std::min(grid.rows(), head_rows); ++row) {
      shapes_.push_back(profile.shape(grid, row));
      if (is_whole_data(row) || (!profile.first_value_column() && is_wide(row))) break;
    }
  }

  [[nodiscard]] HeaderLayout without_header() const {
    for (std::size_t row = 0; row < shapes_.size(); ++row) {
      if (shapes_[row].fits > 0 && (is_wide(row) || shapes_[row].words == 0) && !is_remark(row)) {
        return {.first_data_row = row};
      }
    }
    return {.first_data_row = first_wide_row()};
  }

  [[nodiscard]] HeaderLayout with_any_header() const {
    if (const auto row = row_of_expected_names()) return around(*row);
    if (const auto row = row_of_most_names()) return around(*row);
    const std::size_t row = first_wide_row();
    if (options_.header == true || !profile_.first_value_column()) return around(row);
    if (options_.names.empty() && has_numbers_for_names(row)) return {{row}, row + 1, true};
    // A row of names with too few cells is still the header. It often means that the delimiter also occurs inside
    // numbers.
    const bool follows_names =
        row > 0 && follows_directly(row) && shapes_[row - 1].names > 1 && shapes_[row - 1].fits == 0;
    return follows_names && !is_remark(row - 1) ? around(row - 1) : without_header();
  }

 private:
  [[nodiscard]] bool is_wide(std::size_t row) const { return 2 * shapes_[row].filled > profile_.usual_filled(); }

  [[nodiscard]] bool is_whole_data(std::size_t row) const {
    return shapes_[row].fits > shapes_[row].clashes && shapes_[row].filled >= profile_.usual_filled() &&
           !is_remark(row);
  }

  /// "Exported:" and what follows it, or a comment.
  [[nodiscard]] bool is_remark(std::size_t row) const {
    const std::string_view text = grid_.at(row, shapes_[row].leading).text;
    constexpr std::array<std::string_view, 4> marks{"# ", "% ", "//", "```"};
    const bool is_comment = std::ranges::any_of(marks, [&](std::string_view mark) { return text.starts_with(mark); });
    // A header can start like that too, but it is all words and data follows it.
    const bool is_all_words =
        shapes_[row].words >= std::max<std::size_t>(profile_.usual_filled(), 1) && shapes_[row].fits == 0;
    if (is_all_words && (row + 1 == grid_.rows() || profile_.shape(grid_, row + 1).clashes == 0)) return false;
    return shapes_[row].filled <= 2 && (is_comment || text.ends_with(':') || text.ends_with("："));
  }

  [[nodiscard]] std::size_t first_wide_row() const {
    for (std::size_t row = 0; row < shapes_.size(); ++row) {
      if (is_wide(row) && !is_remark(row)) return row;
    }
    return 0;
  }

  [[nodiscard]] bool follows_directly(std::size_t row) const {
    const RowShape& above = shapes_[row - 1];
    return grid_.place(row).number == grid_.place(row - 1).number + 1 && above.words + above.fits + above.clashes > 0;
  }

  /// The row that holds the column names from training, which may be numbers.
  [[nodiscard]] std::optional<std::size_t> row_of_expected_names() const {
    if (options_.names.empty()) return std::nullopt;
    std::unordered_set<std::string> expected;
    for (const std::string& name : options_.names) expected.insert(name_key(name));
    for (std::size_t row = 0; row < shapes_.size(); ++row) {
      std::unordered_set<std::string> found;
      for (std::size_t column = 0; column < grid_.columns(); ++column) {
        if (std::string key = name_key(text_of(grid_.at(row, column))); expected.contains(key))
          found.insert(std::move(key));
      }
      const bool enough = shapes_[row].words > 0 ? is_wide(row) : found.size() + 1 >= expected.size();
      if (enough && 4 * found.size() > 3 * shapes_[row].filled) return row;
    }
    return std::nullopt;
  }

  /// The row with the most names. Ties go to the first, unless an empty row below it marks it as a title.
  [[nodiscard]] std::optional<std::size_t> row_of_most_names() const {
    std::optional<std::size_t> best;
    std::size_t most = 0;
    for (std::size_t row = 0; row < shapes_.size(); ++row) {
      const RowShape& shape = shapes_[row];
      const bool is_names = shape.clashes > 0 && (shape.fits == 0 || (shape.names > 0 && shape.clashes >= shape.fits));
      if (!is_names || !is_wide(row) || is_remark(row)) continue;
      const std::size_t count = std::min(shape.filled - shape.fits, profile_.usual_filled());
      if (count > most || (count == most && !follows_directly(row))) best = row;
      most = std::max(most, count);
    }
    return best;
  }

  /// Whether a row of numbers is a header, such as "day,1,2,3", wavelengths, or the 0, 1, 2 that pandas writes.
  [[nodiscard]] bool has_numbers_for_names(std::size_t row) const {
    if (row + 1 >= grid_.rows()) return false;
    return shapes_[row].names > 0 || (counts_along(row) && !counts_along(row + 1)) || is_unlike_its_columns(row);
  }

  [[nodiscard]] double number_at(std::size_t row, std::size_t column) const {
    const Cell cell = grid_.at(row, column);
    return cell.kind == CellKind::number ? cell.value : read_number(cell.text).either();
  }

  /// Whether the row has whole numbers that rise along it, and either lie far outside most of their columns or count
  /// from 1 above fractions.
  [[nodiscard]] bool is_unlike_its_columns(std::size_t row) const {
    constexpr std::size_t fewest_rows = 5;
    const std::size_t end = std::min(grid_.rows(), row + head_rows);
    const std::size_t columns = grid_.columns();
    if (end <= row + fewest_rows || columns < 3) return false;
    for (std::size_t column = 0; column < columns; ++column) {
      const double name = number_at(row, column);
      if (name != std::floor(name) || (column > 0 && name <= number_at(row, column - 1))) return false;
    }
    std::size_t outside = 0;
    std::size_t fractional = 0;
    for (std::size_t column = 0; column < columns; ++column) {
      double least = no_value;
      double most = no_value;
      bool has_fraction = false;
      for (std::size_t below = row + 1; below < end; ++below) {
        const double value = number_at(below, column);
        least = std::fmin(least, value);
        most = std::fmax(most, value);
        has_fraction = has_fraction || value > std::floor(value);
      }
      outside += std::abs(number_at(row, column) - (least + most) / 2) > most - least ? 1 : 0;
      fractional += has_fraction ? 1 : 0;
    }
    const bool counts =
        columns > 3 && number_at(row, 0) == 1 && number_at(row, columns - 1) == static_cast<double>(columns);
    return 2 * outside > columns || (counts && 2 * fractional > columns);
  }

  [[nodiscard]] bool counts_along(std::size_t row) const {
    std::vector<double> numbers;
    for (std::size_t column = 0; column < grid_.columns(); ++column) {
      const double number = number_at(row, column);
      if (!std::isnan(number)) numbers.push_back(number);
    }
    constexpr std::size_t fewest = 4;
    if (numbers.size() < fewest) return false;
    std::vector<double> steps(numbers.size() - 1);
    std::transform(numbers.begin() + 1, numbers.end(), numbers.begin(), steps.begin(), std::minus<>());
    const auto [least, most] = std::ranges::minmax(steps);
    if (numbers.front() == 0 && least == 1 && most == 1) return true;
    constexpr std::size_t too_many_for_chance = 12;
    const bool nearly_even = least * most > 0 && most - least <= std::min(std::abs(least), std::abs(most));
    return numbers.size() >= too_many_for_chance && nearly_even;
  }

  [[nodiscard]] bool is_dashes(std::size_t row) const {
    for (std::size_t column = 0; column < grid_.columns(); ++column) {
      const Cell cell = grid_.at(row, column);
      if (cell.kind != CellKind::text || cell.text.find_first_not_of("-=") != std::string_view::npos) return false;
    }
    return grid_.columns() > 1;
  }

  /// Adds the group names above these names, and the units or translations below them.
  [[nodiscard]] HeaderLayout around(std::size_t names_row) const {
    constexpr std::size_t most_above = 2;
    std::size_t first = names_row;
    while (first > 0 && names_row - first < most_above && follows_directly(first) && shapes_[first - 1].fits == 0 &&
           shapes_[first - 1].filled > 1 && !is_remark(first - 1)) {
      --first;
    }
    HeaderLayout layout{.first_data_row = first};
    constexpr std::size_t most_below = 3;
    for (std::size_t& row = layout.first_data_row; row <= names_row + most_below; ++row) {
      if (row > names_row) {
        if (row + 1 >= grid_.rows()) break;
        const RowShape shape = profile_.shape(grid_, row);
        if (!is_dashes(row) && (shape.fits > 0 || shape.names == 0)) break;
      }
      layout.header_rows.push_back(row);
    }
    return layout;
  }

  const CellGrid& grid_;
  const Profile& profile_;
  const ReadOptions& options_;
  /// Up to and including the first whole row of data.
  std::vector<RowShape> shapes_;
};

}  // namespace

Profile::Profile(const CellGrid& grid) : contents_(grid.columns(), Content::nothing) {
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

RowShape Profile::shape(const CellGrid& grid, std::size_t row) const {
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

HeaderLayout find_header_layout(const CellGrid& grid, const Profile& profile, const ReadOptions& options) {
  const HeaderSearch search(grid, profile, options);
  return options.header == false ? search.without_header() : search.with_any_header();
}

}  // namespace flockfit::data
