#pragma once

#include <cwchar>
#include <locale>
#include <string>
#include <string_view>

namespace flockfit::data {

/// Half of a surrogate pair, which is left when a program cuts text short, is dropped.
[[nodiscard]] inline std::string utf8_from(std::u16string_view units) {
  static const auto& converter =
      std::use_facet<std::codecvt<char16_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::u8string text(3 * units.size(), u8'\0');
  char8_t* to = text.data();
  const char16_t* const end = units.data() + units.size();
  for (const char16_t* from = units.data(); from != end;) {
    std::mbstate_t state{};
    converter.out(state, from, end, from, to, text.data() + text.size(), to);
    if (from != end) ++from;
  }
  return {text.data(), to};
}

}  // namespace flockfit::data
