#pragma once

#include <string>
#include <vector>

namespace flockfit::report {

/// For reading, not for reading back: four significant digits, and "-" for a number that is not finite.
[[nodiscard]] std::string figure(double number);

/// A share from 0 to 1 as "37%".
[[nodiscard]] std::string percent(double share);

/// Cells to show in columns, on a terminal or on the page.
struct TextTable {
  /// The first row is the heading.
  std::vector<std::vector<std::string>> rows;

  /// Whether a column is set flush right: all of its cells below the heading are figures.
  [[nodiscard]] bool is_numeric(std::size_t column) const;

  /// Lines indented by two spaces. Chinese characters count as two columns wide.
  [[nodiscard]] std::string text() const;
};

}  // namespace flockfit::report
