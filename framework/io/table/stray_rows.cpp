#include "io/table/stray_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "data/no_value.hpp"
#include "io/table/limits.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

bool occurs_above(const CellGrid& grid, std::size_t first, std::size_t row, std::size_t column) {
  const std::string_view word = grid.at(row, column).text;
  bool found = false;
  grid.scan(column, first, row, [&](std::size_t, const Cell& cell) {
    found = cell.text == word;
    return !found;
  });
  return found;
}

/// The first column in which the row has a word, or the number of columns.
std::size_t label_column(const CellGrid& grid, std::size_t row) {
  std::size_t column = 0;
  while (column < grid.columns() && content_of(grid.at(row, column)) != Content::word) ++column;
  return column;
}

bool starts_like_value(const Cell& cell) {
  if (cell.kind != CellKind::text) return true;
  return !cell.text.empty() &&
         (is_digit(cell.text.front()) || (cell.text.front() == '-' && is_digit(cell.text.back())));
}

constexpr std::size_t most_summary_rows = 5;
constexpr std::size_t fewest_summed_rows = 5;

/// How strongly a value resembles a statistic of the rows above it.
enum class Likeness {
  none,
  possible,  ///< An extreme, a count or a rounded mean, which a sample can equal too.
  certain    ///< A sum, or a mean to many digits.
};

/// Half a unit of the last decimal that the value shows.
double rounding_of(double value) {
  constexpr int most_decimals = 12;
  double scale = 1;
  for (int decimals = 0; decimals < most_decimals && std::round(value * scale) / scale != value; ++decimals)
    scale *= 10;
  return std::max(0.5001 / scale, std::abs(value) * 1e-11);
}

class Statistics {
 public:
  void add(std::span<const double> values) {
    for (const double value : values) {
      if (std::isnan(value)) continue;
      ++count_;
      sum_ += value;
      squares_ += value * value;
      least_ = std::min(least_, value);
      most_ = std::max(most_, value);
    }
  }

  [[nodiscard]] Likeness likeness(double value) const {
    if (count_ == 0) return Likeness::none;
    const double rounding = rounding_of(value);
    const auto is_near = [&](double statistic) { return std::abs(value - statistic) <= rounding; };
    const double mean = sum_ / count_;
    const double spread = std::max(squares_ - sum_ * mean, 0.0);
    const double range = most_ - least_;
    if (count_ >= fewest_summed_rows) {
      const bool stands_out = value > most_ + range / 2 || value < least_ - range / 2;
      if (is_near(sum_) && stands_out && rounding < std::abs(value) / 20) return Likeness::certain;
      if (is_near(mean) && rounding < range * 1e-6) return Likeness::certain;
    }
    const bool possible = is_near(sum_) || is_near(mean) || value == least_ || value == most_ || value == count_ ||
                          is_near(std::sqrt(spread / count_)) || is_near(std::sqrt(spread / (count_ - 1)));
    return possible ? Likeness::possible : Likeness::none;
  }

  [[nodiscard]] bool has_mean(double value) const {
    return most_ > least_ && std::abs(value - sum_ / count_) <= rounding_of(value) &&
           rounding_of(value) < (most_ - least_) / 50;
  }

 private:
  double count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
};

/// The evidence on whether the rows from `start` on are summaries.
struct FooterCase {
  std::size_t start = 0;
  bool refuted = false;
  bool certain = false;
  std::size_t means = 0;
  bool lacks_label = false;

  void weigh_numbers(const Statistics& above, std::span<const double> values) {
    for (const double value : values.subspan(start)) {
      if (std::isnan(value)) continue;
      const Likeness likeness = above.likeness(value);
      refuted = refuted || likeness == Likeness::none;
      certain = certain || likeness == Likeness::certain;
      means += above.has_mean(value) ? 1 : 0;
    }
  }

  /// The centre point of a designed experiment is a row of means too. So means count only if the row also leaves out a
  /// cell that every sample fills.
  [[nodiscard]] bool holds() const { return !refuted && (certain || (means > 0 && lacks_label)); }
};

}  // namespace

bool StrayRows::repeats_header(const CellGrid& grid, std::size_t row) const {
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if (text_of(grid.at(row, column)) != header_[column]) return false;
  }
  return !header_.empty();
}

// Whether the row has times and no numbers in the numeric columns, as "time of maximum" does in a load report.
bool StrayRows::gives_times_of_peaks(const CellGrid& grid, std::size_t row) const {
  std::size_t times = 0;
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    if (profile_.holds(column) != Content::number) continue;
    const Content content = content_of(grid.at(row, column));
    if (content == Content::number) return false;
    times += content == Content::time ? 1 : 0;
  }
  return times > 1 || (times == 1 && label_column(grid, row) < grid.columns());
}

bool StrayRows::is_stray_anywhere(const CellGrid& grid, std::size_t row) const {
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
  // Every sample has a date in the first column of values, so a "Total" without one is a summary.
  return !label.starts_with('#') && !levels_are_known_ && grid.at(row, *profile_.first_value_column()).empty() &&
         profile_.holds(*profile_.first_value_column()) == Content::time;
}

bool StrayRows::is_footer(const CellGrid& grid, std::size_t first, std::size_t row) const {
  if (is_stray_anywhere(grid, row)) return true;
  const std::size_t column = label_column(grid, row);
  if (column == grid.columns()) return false;
  // The row above the times of the peaks holds the peak values, whatever its label.
  if (is_value(profile_.holds(column)) && row + 1 < grid.rows() && gives_times_of_peaks(grid, row + 1)) return true;
  const RowShape shape = profile_.shape(grid, row);
  const SummaryWord word = summary_word(grid.at(row, column).text);
  const bool is_summary =
      word == SummaryWord::total || (word == SummaryWord::statistic && !levels_are_known_ && column == shape.leading);
  const bool is_footnote = shape.fits == 0 && shape.words == shape.filled &&
                           (shape.filled < profile_.usual_filled() || (shape.filled == 1 && !levels_are_known_));
  return (is_summary || is_footnote) && (is_value(profile_.holds(column)) || !occurs_above(grid, first, row, column));
}

std::size_t StrayRows::start_of_footer(const CellGrid& grid, std::size_t first) const {
  constexpr std::size_t longest_footer = 50;
  std::size_t start = grid.rows();
  if (!profile_.first_value_column()) return start;
  while (start > first && grid.rows() - start < longest_footer && is_footer(grid, first, start - 1)) --start;
  return start;
}

std::vector<std::size_t> StrayRows::among(const CellGrid& grid, std::size_t first, std::size_t end) const {
  std::vector<std::size_t> rows;
  if (const auto column = profile_.first_value_column()) {
    grid.scan(*column, first, end, [&](std::size_t row, const Cell& cell) {
      if (!starts_like_value(cell) && !is_value(content_of(cell)) && is_stray_anywhere(grid, row)) rows.push_back(row);
      return true;
    });
  }
  return rows;
}

std::size_t count_unlabelled_summaries(const std::vector<Column>& columns) {
  const std::size_t rows = columns.front().values.size();
  std::vector<FooterCase> cases;
  for (std::size_t count = std::min(most_summary_rows, rows); count > 0; --count) {
    if (rows - count >= fewest_summed_rows) cases.push_back({.start = rows - count});
  }
  for (const Column& column : columns) {
    const std::span<const double> values = column.values;
    Statistics above;
    std::size_t added = 0;
    for (FooterCase& each : cases) {
      each.lacks_label =
          each.lacks_label || (is_nan(values[each.start]) && std::ranges::none_of(values.first(each.start), is_nan));
      if (column.type != ColumnType::number) continue;
      above.add(values.subspan(added, each.start - added));
      added = each.start;
      each.weigh_numbers(above, values);
    }
    std::erase_if(cases, [](const FooterCase& each) { return each.refuted; });
  }
  const auto found = std::ranges::find_if(cases, &FooterCase::holds);
  return found == cases.end() ? 0 : rows - found->start;
}

void EmptyRows::find(CellGrid& grid, std::size_t first, std::size_t end, Notes& notes) {
  kept_.clear();
  if (is_new_data_) {
    const std::size_t last_heading = first > 0 ? grid.place(first - 1).number : 0;
    for (const std::size_t number : grid.take_empty_rows()) {
      if (number > last_heading) waiting_.push_back(number);
    }
  }
  if (first == end) return;
  const std::size_t last = grid.place(end - 1).number;
  for (; !waiting_.empty() && waiting_.front() < last; waiting_.pop_front()) kept_.push_back(waiting_.front());

  std::size_t expected = grid.place(first).number;
  auto next_kept = std::ranges::lower_bound(kept_, expected);
  const std::size_t left_out = last + 1 - expected - (end - first) - (kept_.end() - next_kept);
  if (left_out == 0) return;
  for (std::size_t row = first;; ++expected) {
    if (grid.place(row).number == expected) {
      ++row;
    } else if (next_kept != kept_.end() && *next_kept == expected) {
      ++next_kept;
    } else {
      break;
    }
  }
  notes.push_back(fmt::format("left out {} among the data, starting with row {}. To keep one, write NA in it.",
                              counted(left_out, "empty row"), expected));
}

void EmptyRows::restore(const CellGrid& grid, std::size_t first, std::vector<Column>& columns) const {
  if (kept_.empty()) return;
  const std::size_t rows = columns.front().values.size();
  limits::check_table(rows + kept_.size(), columns.size());
  std::vector<std::size_t> positions(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    positions[row] = row + (std::ranges::lower_bound(kept_, grid.place(first + row).number) - kept_.begin());
  }
  const auto spread_out = [&](std::vector<double>& values) {
    std::vector<double> spread(rows + kept_.size(), no_value);
    for (std::size_t row = 0; row < rows; ++row) spread[positions[row]] = values[row];
    values = std::move(spread);
  };
  for (Column& column : columns) {
    spread_out(column.values);
    if (!column.offsets.empty()) spread_out(column.offsets);
  }
}

}  // namespace flockfit::data
