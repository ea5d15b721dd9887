#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/matrix.hpp"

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

/// Detects the opening hours from ascending times. `anchor` is a time that lies exactly on their grid.
[[nodiscard]] OpeningHours find_opening_hours(std::span<const double> times, double size, double anchor);

/// The offsets from UTC that a series' times state. Each holds until the next, and the first holds before it too.
struct TimeZone {
  struct Change {
    /// In UTC.
    double time = 0;
    /// Seconds by which the local clock is ahead.
    double offset = 0;
  };
  /// Ascending. Empty if the times state no offset, and then both clocks are the same.
  std::vector<Change> changes;

  [[nodiscard]] bool empty() const { return changes.empty(); }
  [[nodiscard]] double offset_at(double time) const;
  [[nodiscard]] double to_local(double time) const { return time + offset_at(time); }
  /// An hour that occurs twice when the clock goes back is taken for the later one.
  [[nodiscard]] double to_utc(double local) const;

  /// A copy in which these rows' offsets replace the stored ones over the period that the rows span. `rows` is in time
  /// order, and rows with a NaN offset are skipped.
  [[nodiscard]] TimeZone with_offsets(std::span<const double> times, std::span<const double> offsets,
                                      const Indices& rows) const;
};

/// A position on a series' grid of evenly spaced times.
using TimeIndex = std::int64_t;

/// `number` is for times that are no dates: years, cycles or row numbers.
enum class TimeUnit { number, second, weekday, month };
inline std::vector<std::string> names_of(TimeUnit) {
  return {"number", "second", "weekday", "month"};
}

struct Spacing {
  TimeUnit unit = TimeUnit::number;
  double size = 1;
  /// Whether the steps are even on the local clock, as days are. Otherwise they are even in UTC.
  bool is_local = false;
  /// Only for the unit `second`. The grid has no time indices for closed times.
  OpeningHours hours;

  [[nodiscard]] bool is_dated() const { return unit != TimeUnit::number; }
  /// Whether the grid leaves out this local time, as that of a Monday-to-Friday series does a Sunday.
  [[nodiscard]] bool is_closed(double time) const;
  /// The length of a step. It is approximate for weekdays and months.
  [[nodiscard]] double seconds() const;
  /// The spacing in words, such as "15 minutes".
  [[nodiscard]] std::string text() const;
  /// Formats a time for files and messages.
  [[nodiscard]] std::string time_text(double time, const TimeZone& zone) const;
};

/// The usual distance between these times, which ascend and may repeat.
[[nodiscard]] Spacing usual_spacing(std::span<const double> times, bool dated, const TimeZone& zone = {});

/// Maps times to indices and back. The mapping is the same whichever time on the grid is the anchor. Times with an
/// offset are given and returned in UTC.
struct TimeGrid {
  Spacing spacing;
  /// Any time on the grid: local if `spacing.is_local`, and otherwise UTC.
  double anchor = 0;
  TimeZone zone;

  /// The index of the nearest grid time. Throws InputError for a time that is absurdly far away.
  [[nodiscard]] TimeIndex index_of(double time) const;
  [[nodiscard]] double time_of(TimeIndex index) const;
  [[nodiscard]] std::string text_of(TimeIndex index) const { return spacing.time_text(time_of(index), zone); }

  /// The time index so many steps before this one. From a day on, it goes by the local clock, so that "24 hours before"
  /// is the same hour yesterday even if the clock has changed since.
  [[nodiscard]] TimeIndex before(TimeIndex index, TimeIndex steps) const;
};

/// The grid that these ascending times lie on. There is at least one.
[[nodiscard]] TimeGrid grid_through(std::span<const double> times, const Spacing& spacing, const TimeZone& zone = {});

enum class Cycle { day, week, year };

/// How much of the cycle has passed at this local time, from 0 to 1. The week and the year advance by whole days, and
/// the year of a monthly series by whole months.
[[nodiscard]] double phase_of(double time, Cycle cycle, const Spacing& spacing);

}  // namespace flockfit::data
