#include "io/table/empty_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "io/table/limits.hpp"

namespace flockfit::data {

void EmptyRows::find(Grid& grid, std::size_t first, std::size_t end, Notes& notes) {
  counting_.clear();
  if (is_new_data_) {
    const std::size_t last_heading = first > 0 ? grid.place(first - 1).number : 0;
    for (const std::size_t number : grid.take_bare_rows()) {
      if (number > last_heading) waiting_.push_back(number);
    }
  }
  if (first == end) return;
  const std::size_t last = grid.place(end - 1).number;
  for (; !waiting_.empty() && waiting_.front() < last; waiting_.pop_front()) counting_.push_back(waiting_.front());

  std::size_t expected = grid.place(first).number;
  auto counts = std::ranges::lower_bound(counting_, expected);
  const std::size_t left_out = last + 1 - expected - (end - first) - (counting_.end() - counts);
  if (left_out == 0) return;
  for (std::size_t row = first;; ++expected) {
    if (grid.place(row).number == expected) {
      ++row;
    } else if (counts != counting_.end() && *counts == expected) {
      ++counts;
    } else {
      break;
    }
  }
  notes.push_back(fmt::format("left out {} among the data, starting with row {}. To keep one, write NA in it.",
                              counted(left_out, "empty row"), expected));
}

void EmptyRows::restore(const Grid& grid, std::size_t first, std::vector<Column>& columns) const {
  if (counting_.empty()) return;
  const std::size_t rows = columns.front().values.size();
  limits::check_table(rows + counting_.size(), columns.size());
  std::vector<std::size_t> positions(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    positions[row] = row + (std::ranges::lower_bound(counting_, grid.place(first + row).number) - counting_.begin());
  }
  const auto spread_out = [&](std::vector<double>& values) {
    std::vector<double> spread(rows + counting_.size(), no_value);
    for (std::size_t row = 0; row < rows; ++row) spread[positions[row]] = values[row];
    values = std::move(spread);
  };
  for (Column& column : columns) {
    spread_out(column.values);
    if (!column.offsets.empty()) spread_out(column.offsets);
  }
}

}  // namespace flockfit::data
