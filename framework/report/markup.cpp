#include "report/markup.hpp"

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

}  // namespace flockfit::report
