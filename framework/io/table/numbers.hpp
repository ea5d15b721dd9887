#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "io/table/cell.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

/// A cell's value under each decimal mark; NaN where it is not a number. 1,234 has two readings and 1,5 has one.
struct NumberReadings {
  double with_point = no_value;
  double with_comma = no_value;

  [[nodiscard]] bool any() const { return !std::isnan(with_point) || !std::isnan(with_comma); }
  [[nodiscard]] double either() const { return std::isnan(with_point) ? with_comma : with_point; }
};

/// The slow part of `read_number`.
[[nodiscard]] NumberReadings read_any_number(std::string_view text);

/// The readings of a number as programs write it, whose point can only be a decimal mark. There are none for other
/// text.
[[nodiscard, gnu::always_inline]] inline NumberReadings read_plain_number(std::string_view text) {
  const double value = plain_number(text);
  // The point usually comes early, and a loop finds it sooner than a call of memchr does.
  for (const char letter : text) {
    if (letter == '.') return {value, no_value};
  }
  return {value, value};
}

inline constexpr std::array<double, 15> exact_powers_of_ten{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                            1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};

/// Reads trimmed text with thousands separators, percent and currency signs, K, M, B, 万 and 亿, accountants'
/// negatives, full-width digits, and true or false. The result is finite and correctly rounded.
[[nodiscard, gnu::always_inline]] inline NumberReadings read_number(std::string_view text) {
  // Most cells are a sign and up to 15 digits around one mark. Both those digits and the power of ten are exact, so
  // their quotient is correctly rounded (Clinger 1990).
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  if (text.size() - first > exact_powers_of_ten.size()) {
    const NumberReadings plain = read_plain_number(text);
    return std::isnan(plain.with_point) ? read_any_number(text) : plain;
  }
  std::int64_t digits = 0;
  std::size_t at = first;
  for (; at < text.size() && is_digit(text[at]); ++at) digits = digits * 10 + (text[at] - '0');
  const std::size_t mark = at;
  if (mark < text.size() && (text[mark] == '.' || text[mark] == ',')) {
    for (++at; at < text.size() && is_digit(text[at]); ++at) digits = digits * 10 + (text[at] - '0');
  }
  if (at < text.size() || mark == first) return read_any_number(text);
  const double whole = static_cast<double>(digits) * (1 - 2 * static_cast<double>(first));
  if (mark == at) return {whole, whole};
  const std::size_t decimals = at - mark - 1;
  const double value = whole / exact_powers_of_ten[decimals];
  // 1.234 could be a thousand, but not 0.234 or 1234.567.
  const double other = text[first] != '0' && mark - first <= 3 && decimals == 3 ? whole : no_value;
  return text[mark] == '.' ? NumberReadings{value, other} : NumberReadings{other, value};
}

}  // namespace flockfit::data
