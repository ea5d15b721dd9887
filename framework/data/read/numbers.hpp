#pragma once

#include <cmath>
#include <string_view>

#include "data/read/cell.hpp"

namespace flockfit::data {

/// What a cell is worth under each decimal mark; NaN where it is no number. 1,234 has two readings and 1,5 has one.
struct NumberReadings {
  double with_point = no_value;
  double with_comma = no_value;

  [[nodiscard]] bool any() const { return !std::isnan(with_point) || !std::isnan(with_comma); }
  [[nodiscard]] double either() const { return std::isnan(with_point) ? with_comma : with_point; }
};

/// Reads trimmed text with thousands separators, percent and currency signs, K, M, B, 万 and 亿, accountants'
/// negatives, full-width digits, and true or false. The result is finite and correctly rounded.
[[nodiscard]] NumberReadings read_number(std::string_view text);

}  // namespace flockfit::data
