#include "io/table/numbers.hpp"

#include <algorithm>
#include <string>

namespace flockfit::data {
namespace {

constexpr std::size_t longest_number = 64;

/// Whether thousands separators are placed validly: groups of three digits after the first, or the Indian 12,34,567.
bool is_well_grouped(std::string_view whole, char separator) {
  const std::size_t first = whole.find(separator);
  if (first == 0 || first > 3 || whole.front() == '0') return false;
  for (std::size_t start = first + 1;;) {
    const std::size_t end = std::min(whole.find(separator, start), whole.size());
    if (end == whole.size()) return end - start == 3;
    if (end - start != 3 && (end - start != 2 || separator != ',' || first == 3)) return false;
    start = end + 1;
  }
}

/// The value of unsigned digits with this decimal mark, times ten to the `exponent`.
double value_with_mark(std::string_view digits, char mark, int exponent) {
  const std::size_t whole_end = std::min({digits.find(mark), digits.find('e'), digits.size()});
  std::string plain(digits.substr(0, whole_end));
  if (const std::size_t separator = plain.find_first_of(".,' "); separator != std::string::npos) {
    if (!is_well_grouped(plain, digits[separator])) return no_value;
    std::erase(plain, digits[separator]);
  }
  if (!std::ranges::all_of(plain, is_digit)) return no_value;
  plain += digits.substr(whole_end);
  std::ranges::replace(plain, mark, '.');
  // Shifting the exponent gives the bits of the clean spelling, which dividing 1.1% by 100 would not.
  if (exponent != 0) plain += "e" + std::to_string(exponent);
  return plain_number(plain);
}

bool strip_number_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trimmed(text.substr(prefix.size()));
  return true;
}

bool strip_number_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trimmed(text.substr(0, text.size() - suffix.size()));
  return true;
}

void strip_unit(std::string_view& text) {
  for (const std::string_view sign : {"$", "€", "£", "¥", "₹", "元", "°c", "°f", "°"}) {
    if (strip_number_prefix(text, sign) || strip_number_suffix(text, sign)) return;
  }
}

/// Removes the sign and any currency or degrees, and returns whether the number is negative.
bool strip_sign(std::string_view& text) {
  strip_unit(text);
  const bool negative = (text.starts_with('(') && strip_number_suffix(text, ")") && strip_number_prefix(text, "(")) ||
                        strip_number_prefix(text, "-") || strip_number_suffix(text, "-");
  if (!negative) strip_number_prefix(text, "+");
  strip_unit(text);
  return negative;
}

/// Removes a suffix that scales the number, and returns its power of ten. A small m or b is more likely a unit.
int strip_scale(std::string_view& text, std::string_view original) {
  constexpr std::array<std::pair<std::string_view, int>, 5> scales{
      {{"%", -2}, {"‰", -3}, {"k", 3}, {"万", 4}, {"亿", 8}}};
  for (const auto& [suffix, exponent] : scales) {
    if (strip_number_suffix(text, suffix)) return exponent;
  }
  if (original.ends_with('M') && strip_number_suffix(text, "m")) return 6;
  return original.ends_with('B') && strip_number_suffix(text, "b") ? 9 : 0;
}

NumberReadings read_decorated_number(std::string_view original) {
  // Unicode normalization would turn 10² into 102, and the list 1，2 into a number.
  for (const std::string_view sign : {"，", "¹", "²", "³", "\xE2\x81"}) {
    if (original.find(sign) != std::string_view::npos) return {};
  }
  std::string spelling = folded(original);
  // Fortran writes 1.5D+02.
  if (const std::size_t d = std::min(spelling.find("d+"), spelling.find("d-")); d != std::string::npos)
    spelling[d] = 'e';
  if (spelling == "true") return {1, 1};
  if (spelling == "false") return {0, 0};
  std::string_view text = spelling;
  // ="007" is how exports keep a spreadsheet from reformatting a number.
  if (text.starts_with("=\"") && text.size() > 3 && text.ends_with('"')) text = text.substr(2, text.size() - 3);
  strip_number_prefix(text, "'");
  const double sign = strip_sign(text) ? -1 : 1;
  const int exponent = strip_scale(text, original);
  if (text.empty() || text.find_first_not_of("0123456789.,' e+-") != std::string_view::npos) return {};
  return {sign * value_with_mark(text, '.', exponent), sign * value_with_mark(text, ',', exponent)};
}

/// A quick test that rejects most words, but not "true" and "false".
bool starts_like_word(std::string_view text) {
  const char lower = static_cast<char>(text.front() | 0x20);
  return lower >= 'a' && lower <= 'z' && !(lower == 't' && text.size() == 4) && !(lower == 'f' && text.size() == 5);
}

}  // namespace

NumberReadings read_any_number(std::string_view text) {
  if (text.empty()) return {};

  if (const NumberReadings plain = read_plain_number(text); plain.any()) return plain;
  if (text.size() > longest_number || starts_like_word(text)) return {};
  if (const std::size_t comma = text.find(','); comma != std::string_view::npos) {
    std::array<char, longest_number> letters;
    std::ranges::copy(text, letters.begin());
    letters[comma] = '.';
    const std::string_view with_point(letters.data(), text.size());
    if (const double value = plain_number(with_point); !std::isnan(value)) return {no_value, value};
  }
  return text.find_first_of(":/") == std::string_view::npos ? read_decorated_number(text) : NumberReadings{};
}

}  // namespace flockfit::data
