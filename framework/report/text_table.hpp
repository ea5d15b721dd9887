// Numbers and tables as plain text.
#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

namespace flockfit::report {

/// Rounded for display to four significant digits. A number that is not finite becomes "-".
[[nodiscard]] std::string figure(double number);

/// A share from 0 to 1 as "37%".
[[nodiscard]] std::string percent(double share);

/// With one decimal: "37.4%".
[[nodiscard]] std::string fine_percent(double share);

struct TextTable {
  /// The first row is the heading.
  std::vector<std::vector<std::string>> rows;
  /// The row and column of each cell that stands out. A terminal shows it with a star.
  std::set<std::pair<std::size_t, std::size_t>> bold = {};
  /// Where a table is split over pages, these first columns are repeated, and this many rows stay together.
  std::size_t key_columns = 1;
  std::size_t rows_per_group = 1;

  [[nodiscard]] bool starts_group(std::size_t row) const { return rows_per_group > 1 && row % rows_per_group == 1; }

  /// Whether every cell below the heading is a number. Such a column is aligned right.
  [[nodiscard]] bool is_numeric(std::size_t column) const;

  /// Lines indented by two spaces. Chinese characters count as two columns wide.
  [[nodiscard]] std::string text() const;
};

}  // namespace flockfit::report
