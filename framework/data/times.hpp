#pragma once

#include <span>
#include <string>

namespace flockfit::data {

inline constexpr double seconds_per_day = 86400;
/// 1970 began on a Thursday.
inline constexpr int days_after_monday = 3;

/// The seconds from 1970 to the start of this day. NaN if there is no such day in the years 1 to 9999.
[[nodiscard]] double midnight_on(double year, double month, double day);

enum class TimeFormat {
  date,           ///< 2020-03-04
  date_and_time,  ///< 2020-03-04 18:00:00
  time_of_day     ///< 18:00:00
};

/// The shortest format that shows every one of these times in full. NaN is ignored.
[[nodiscard]] TimeFormat time_format_for(std::span<const double> seconds);

/// Seconds since 1970 in ISO 8601, with milliseconds if there are any. NaN gives an empty string.
[[nodiscard]] std::string format_time(double seconds, TimeFormat format);

/// Uses the shortest format that shows this time in full.
[[nodiscard]] std::string format_time(double seconds);

/// 2020-03-04 18:00:00+01:00, from a time in UTC and the seconds by which the local clock is ahead.
[[nodiscard]] std::string format_time_with_offset(double seconds, double offset);

}  // namespace flockfit::data
