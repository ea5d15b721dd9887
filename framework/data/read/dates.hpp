#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "data/read/grid.hpp"

namespace flockfit::data {

/// What three numbers in a row can be. `clock` is 18.30.00.
enum DateOrder : std::size_t { day_first, month_first, year_first, clock_only };

/// Seconds since 1970, or since midnight, under each DateOrder; NaN where the text is no such date. A spelling that
/// leaves no doubt has the same reading under all of them.
using DateReadings = std::array<double, 4>;

[[nodiscard]] bool any_reading(const DateReadings& readings);

/// Reads a date, a time of day or both: in numbers, with English month names, or in Chinese. A time with an offset from
/// UTC becomes UTC.
[[nodiscard]] DateReadings read_date(std::string_view text);

/// The time that a number such as 20200304 or 202003041800 spells, or NaN.
[[nodiscard]] double time_from_digits(double number);

/// The time of a spreadsheet's day number, to the millisecond, or NaN. Less than one day is a time of day.
[[nodiscard]] double time_from_serial(double days, bool from_1904);

}  // namespace flockfit::data
