#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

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

  [[nodiscard]] bool is_dated() const { return unit != TimeUnit::number; }
  /// Roughly, for weekdays and months.
  [[nodiscard]] double seconds() const;
  /// "15 minutes".
  [[nodiscard]] std::string text() const;
  /// A time of such a series, for files and messages.
  [[nodiscard]] std::string time_text(double time) const;
};

/// The usual distance between these times, which ascend and may repeat.
[[nodiscard]] Spacing usual_spacing(std::span<const double> times, bool dated);

/// A time has the same slot on every grid that it lies on, whichever of the grid's times is the anchor.
struct TimeGrid {
  Spacing spacing;
  /// Any time on the grid.
  double anchor = 0;

  /// The nearest. Throws InputError for a time that is absurdly far away.
  [[nodiscard]] Slot slot_of(double time) const;
  [[nodiscard]] double time_of(Slot slot) const;
  [[nodiscard]] std::string text_of(Slot slot) const { return spacing.time_text(time_of(slot)); }
};

/// The grid that these ascending times lie on. There is at least one.
[[nodiscard]] TimeGrid grid_through(std::span<const double> times, Spacing spacing);

enum class Cycle { day, week, year };

/// How much of the cycle has passed at this time, from 0 to 1. The week and the year advance by whole days, and the
/// year of a monthly series by whole months.
[[nodiscard]] double phase_of(double time, Cycle cycle, Spacing spacing);

}  // namespace flockfit::data
