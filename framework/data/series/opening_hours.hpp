#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace flockfit::data {

/// The times of day and the days of the week at which a series has values, if those are not all. Every time is on the
/// local clock, and `size` is the series' spacing in seconds, which divides a day.
struct OpeningHours {
  /// Seconds from midnight to the day's first step, whether it is open or not.
  double phase = 0;
  /// The open steps of a day, from 0 and ascending. Empty if the series never closes.
  std::vector<std::int64_t> steps;
  /// The open days, from Monday as 0 and ascending.
  std::vector<std::int64_t> weekdays;

  [[nodiscard]] bool ever_closes() const { return !steps.empty(); }
  [[nodiscard]] bool is_open(double time, double size) const;
  /// Open times are numbered without gaps. A closed time has the number of the last open one before it.
  [[nodiscard]] std::int64_t number_of(double time, double size) const;
  [[nodiscard]] double time_of(std::int64_t number, double size) const;
};

/// What these ascending times show. `anchor` is one that lies exactly on their grid.
[[nodiscard]] OpeningHours find_opening_hours(std::span<const double> times, double size, double anchor);

}  // namespace flockfit::data
