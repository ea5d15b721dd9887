#include "data/times.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "data/no_value.hpp"

namespace flockfit::data {

double midnight_on(double year, double month, double day) {
  const auto is_whole_up_to = [](double value, double most) {
    return value >= 1 && value <= most && value == static_cast<int>(value);
  };
  if (!is_whole_up_to(year, 9999) || !is_whole_up_to(month, 12) || !is_whole_up_to(day, 31)) return no_value;
  const auto date = std::chrono::year(static_cast<int>(year)) / static_cast<int>(month) / static_cast<int>(day);
  if (!date.ok()) return no_value;
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) * seconds_per_day;
}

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

std::string format_time_with_offset(double seconds, double offset) {
  const auto minutes = std::llround(std::abs(offset) / 60);
  return fmt::format("{}{}{:02}:{:02}", format_time(seconds + offset, TimeFormat::date_and_time),
                     offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace flockfit::data
