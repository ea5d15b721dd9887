#include "data/times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

namespace flockfit::data {

TimeFormat time_format_for(std::span<const double> seconds) {
  if (std::ranges::none_of(seconds, [](double time) { return std::abs(std::fmod(time, seconds_per_day)) > 0; })) {
    return TimeFormat::date;
  }
  const bool dated = std::ranges::any_of(seconds, [](double time) { return time < 0 || time > seconds_per_day; });
  return dated ? TimeFormat::date_and_time : TimeFormat::time_of_day;
}

std::string format_time(double seconds, TimeFormat format) {
  namespace chrono = std::chrono;
  if (!std::isfinite(seconds)) return {};
  const chrono::milliseconds since_1970(std::llround(seconds * 1000));
  const auto days = chrono::floor<chrono::days>(since_1970);
  std::string text;
  if (format != TimeFormat::time_of_day) {
    const chrono::year_month_day date{chrono::sys_days(days)};
    text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                       static_cast<unsigned>(date.day()));
    if (format == TimeFormat::date) return text;
    text += ' ';
  }
  const chrono::hh_mm_ss clock(since_1970 - days);
  text += fmt::format("{:02}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(), clock.seconds().count());
  if (clock.subseconds().count() != 0) text += fmt::format(".{:03}", clock.subseconds().count());
  return text;
}

std::string format_time(double seconds) {
  return format_time(seconds, time_format_for({&seconds, 1}));
}

}  // namespace flockfit::data
