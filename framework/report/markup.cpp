#include "report/markup.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <array>

namespace flockfit::report {

std::u32string code_points(std::string_view text) {
  std::u32string letters;
  while (!text.empty()) {
    utf8proc_int32_t letter = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &letter);
    letters += size > 0 ? static_cast<char32_t>(letter) : U'\uFFFD';
    text.remove_prefix(size > 0 ? size : 1);
  }
  return letters;
}

std::string utf8(std::u32string_view letters) {
  std::string text;
  for (const char32_t letter : letters) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(bytes.begin(),
                bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(letter), bytes.data()));
  }
  return text;
}

std::string xml_text(std::string_view text) {
  std::u32string safe;
  for (const char32_t letter : code_points(text)) {
    const bool is_forbidden = (letter < U' ' && letter != U'\n') || letter == 0xFFFE || letter == 0xFFFF;
    letter == U'<'   ? safe += U"&lt;"
    : letter == U'>' ? safe += U"&gt;"
    : letter == U'&' ? safe += U"&amp;"
                     : safe += is_forbidden ? U' ' : letter;
  }
  return utf8(safe);
}

std::string markdown_text(std::string_view text) {
  constexpr std::string_view special = "\\`*_[]<>|&~$#";
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    // A line break would end a row or a caption.
    escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return escaped;
}

std::string markdown_table(const TextTable& table) {
  std::string text;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::vector<std::string>& cells = table.rows[row];
    for (std::size_t column = 0; column < cells.size(); ++column) {
      text += fmt::format("| {1}{0}{1} ", markdown_text(cells[column]), table.bold.contains({row, column}) ? "**" : "");
    }
    text += "|\n";
    if (row > 0) continue;
    for (std::size_t column = 0; column < cells.size(); ++column) text += table.is_numeric(column) ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

}  // namespace flockfit::report
