// Plain text, and tables of it, in each markup. Special characters are escaped, so that a user's text stays text.
#pragma once

#include <string>
#include <string_view>

#include "report/text_table.hpp"

namespace flockfit::report {

/// A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] std::u32string code_points(std::string_view text);
[[nodiscard]] std::string utf8(std::u32string_view letters);

/// For the content of an element of HTML or SVG.
[[nodiscard]] std::string xml_text(std::string_view text);

[[nodiscard]] std::string markdown_text(std::string_view text);
[[nodiscard]] std::string markdown_table(const TextTable& table);

/// Goes once before any `latex_table`.
[[nodiscard]] std::string latex_definitions();

/// Floats that need no package. A table that is too wide or too long for a page of the class article becomes several.
[[nodiscard]] std::string latex_table(const TextTable& table, std::string_view caption);

}  // namespace flockfit::report
