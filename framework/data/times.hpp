#pragma once

#include <span>
#include <string>

namespace flockfit::data {

inline constexpr double seconds_per_day = 86400;

enum class TimeFormat {
  date,           ///< 2020-03-04
  date_and_time,  ///< 2020-03-04 18:00:00
  time_of_day     ///< 18:00:00
};

/// The shortest format that shows every one of these times in full. NaN is ignored.
[[nodiscard]] TimeFormat time_format_for(std::span<const double> seconds);

/// Seconds since 1970 in ISO 8601, with milliseconds if there are any. NaN gives an empty string.
[[nodiscard]] std::string format_time(double seconds, TimeFormat format);

/// In the shortest format for this time alone.
[[nodiscard]] std::string format_time(double seconds);

}  // namespace flockfit::data
