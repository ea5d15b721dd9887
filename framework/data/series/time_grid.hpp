#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/series/opening_hours.hpp"
#include "data/series/zone.hpp"

namespace flockfit::data {

/// A place on a series' grid of evenly spaced times. Neighbours differ by 1.
using Slot = std::int64_t;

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
  /// Only for the unit `second`. The grid has no slots for closed times.
  OpeningHours hours;

  [[nodiscard]] bool is_dated() const { return unit != TimeUnit::number; }
  /// Roughly, for weekdays and months.
  [[nodiscard]] double seconds() const;
  /// "15 minutes".
  [[nodiscard]] std::string text() const;
  /// A time of such a series, for files and messages.
  [[nodiscard]] std::string time_text(double time, const Zone& zone) const;
};

/// The usual distance between these times, which ascend and may repeat.
[[nodiscard]] Spacing usual_spacing(std::span<const double> times, bool dated, const Zone& zone = {});

/// A time has the same slot on every grid that it lies on, whichever of the grid's times is the anchor.
/// Times with an offset are given and returned in UTC.
struct TimeGrid {
  Spacing spacing;
  /// Any time on the grid, by the clock on which its steps are even.
  double anchor = 0;
  Zone zone;

  /// The nearest. Throws InputError for a time that is absurdly far away.
  [[nodiscard]] Slot slot_of(double time) const;
  [[nodiscard]] double time_of(Slot slot) const;
  [[nodiscard]] std::string text_of(Slot slot) const { return spacing.time_text(time_of(slot), zone); }

  /// The slot so many steps before this one. From a day on, it goes by the local clock, so that "24 hours before" is
  /// the same hour yesterday even if the clock has changed since.
  [[nodiscard]] Slot before(Slot slot, Slot steps) const;
};

/// The grid that these ascending times lie on. There is at least one.
[[nodiscard]] TimeGrid grid_through(std::span<const double> times, const Spacing& spacing, const Zone& zone = {});

enum class Cycle { day, week, year };

/// How much of the cycle has passed at this local time, from 0 to 1. The week and the year advance by whole days, and
/// the year of a monthly series by whole months.
[[nodiscard]] double phase_of(double time, Cycle cycle, const Spacing& spacing);

}  // namespace flockfit::data
