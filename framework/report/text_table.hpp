// Numbers and tables as text: for a terminal, in Markdown and in LaTeX.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace flockfit::report {

/// Rounded for display to four significant digits. A number that is not finite becomes "-".
[[nodiscard]] std::string figure(double number);

/// A share from 0 to 1 as "37%".
[[nodiscard]] std::string percent(double share);

struct TextTable {
  /// The first row is the heading.
  std::vector<std::vector<std::string>> rows;

  /// Whether every cell below the heading is a number. Such a column is aligned right.
  [[nodiscard]] bool is_numeric(std::size_t column) const;

  /// Lines indented by two spaces. Chinese characters count as two columns wide.
  [[nodiscard]] std::string text() const;
};

// These escape the markup's special characters, so that whatever a cell holds stays text.
[[nodiscard]] std::string markdown_text(std::string_view text);
[[nodiscard]] std::string markdown_table(const TextTable& table);
[[nodiscard]] std::string latex_table(const TextTable& table, std::string_view caption);

}  // namespace flockfit::report
