#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "io/table/cell.hpp"

namespace flockfit::data {

/// The readings of three numbers with separators. `clock_only` is a time such as 18.30.00.
enum DateOrder : std::size_t { day_first, month_first, year_first, clock_only };

/// Seconds since 1970, or since midnight, under each DateOrder; NaN where the text is no such date. A spelling that
/// leaves no doubt has the same reading under all of them.
using DateReadings = std::array<double, 4>;

[[nodiscard]] bool any_reading(const DateReadings& readings);

/// Reads a date, a time of day or both: in numbers, with English month names, or in Chinese. "start - end" is its
/// start. A time with an offset from UTC is returned in UTC.
[[nodiscard]] DateReadings read_date(std::string_view text);

/// Also sets `offset` to the seconds by which the time's clock is ahead of UTC, or to NaN if it does not say.
[[nodiscard]] DateReadings read_date(std::string_view text, double& offset);

/// The time that a number such as 20200304 or 202003041800 spells, or NaN.
[[nodiscard]] double time_from_digits(double number);

}  // namespace flockfit::data
