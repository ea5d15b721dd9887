#include "data/series/time_grid.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "data/times.hpp"

namespace flockfit::data {
namespace {

constexpr double seconds_per_month = seconds_per_day * 365.25 / 12;

double day_number(double time) {
  return std::floor(time / seconds_per_day);
}

double weekday_from_monday(double time) {
  const double days = day_number(time) + days_after_monday;
  return days - 7 * std::floor(days / 7);
}

std::chrono::year_month_day civil_date(double time) {
  return std::chrono::sys_days(std::chrono::days(std::llround(day_number(time))));
}

double midnight_of(std::chrono::year_month_day date) {
  return midnight_on(static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

double units_until(double time, TimeUnit unit) {
  if (unit == TimeUnit::weekday) {
    return 5 * std::floor((day_number(time) + days_after_monday) / 7) + std::min(weekday_from_monday(time), 4.0);
  }
  if (unit != TimeUnit::month) return time;
  const std::chrono::year_month_day date = civil_date(time);
  return 12.0 * static_cast<int>(date.year()) + static_cast<unsigned>(date.month());
}

// Dates at a month's end stay at the end.
double midnight_months_later(double time, double months) {
  const std::chrono::year_month_day date = civil_date(time);
  const auto end = (date.year() / date.month() + std::chrono::months(std::llround(months))) / std::chrono::last;
  const bool at_end = date.day() == (date.year() / date.month() / std::chrono::last).day();
  return midnight_of(end.year() / end.month() / (at_end ? end.day() : std::min(date.day(), end.day())));
}

// The mode of the distances. Those within a third of each other count as equal, since clocks jitter and decimals are
// rounded. Their mean is returned, so that the grid does not drift away from the rows.
double commonest_distance(std::vector<double> distances) {
  std::ranges::sort(distances);
  std::span<const double> cluster;
  for (auto first = distances.begin(), end = first; first != distances.end(); ++first) {
    while (end != distances.end() && *end <= *first * 4 / 3) ++end;
    if (end - first > std::ssize(cluster)) cluster = {first, end};
  }
  const std::size_t tenth = cluster.size() / 10;
  if (cluster[tenth] == cluster[cluster.size() - 1 - tenth]) return cluster[tenth];
  return std::accumulate(cluster.begin(), cluster.end(), 0.0) / static_cast<double>(cluster.size());
}

// Whether the times span at least two weeks and never fall on a weekend.
bool skips_weekends(std::span<const double> times) {
  return times.back() - times.front() >= 14 * seconds_per_day &&
         std::ranges::all_of(times, [](double time) { return weekday_from_monday(time) < 5; });
}

bool are_even(std::span<const double> times, double distance) {
  return std::ranges::all_of(times, [&](double time) { return std::fmod(time - times[0], distance) == 0; });
}

Spacing commonest_spacing(std::span<const double> times, bool dated) {
  std::vector<double> distances;
  for (std::size_t place = 1; place < times.size(); ++place) {
    if (times[place] > times[place - 1]) distances.push_back(times[place] - times[place - 1]);
  }
  if (distances.empty()) throw InputError("series.time: all training rows have the same time. Name another column.");
  const double distance = commonest_distance(std::move(distances));
  if (!dated) return {TimeUnit::number, distance};
  const double months = std::round(distance / seconds_per_month);
  // Four weeks and thirty days are spacings of their own, which months of varying length do not fit.
  if (months >= 1 && std::abs(distance - months * seconds_per_month) < 3 * seconds_per_day &&
      (!are_even(times, distance) || months >= 12)) {
    return {TimeUnit::month, months};
  }
  if (distance == seconds_per_day && skips_weekends(times)) return {TimeUnit::weekday, 1};
  for (const double length : {seconds_per_day, 3600.0, 60.0, 1.0}) {
    const double rounded = length * std::round(distance / length);
    if (std::abs(rounded - distance) < 0.002 * distance) return {TimeUnit::second, rounded};
  }
  return {TimeUnit::second, distance};
}

std::vector<double> local_times(std::span<const double> times, const TimeZone& zone) {
  std::vector<double> local(times.size());
  std::ranges::transform(times, local.begin(), [&](double time) { return zone.to_local(time); });
  if (!std::ranges::is_sorted(local)) std::ranges::sort(local);
  return local;
}

// The next three functions take local times if `spacing.is_local`, and otherwise UTC.
TimeIndex index_on(const Spacing& spacing, double anchor, double time) {
  if (spacing.hours.ever_closes()) return spacing.hours.number_of(time, spacing.size);
  const double start = units_until(anchor, spacing.unit);
  // The margin keeps an anchor such as 0.3 in time index 3 at a spacing of 0.1.
  const double index =
      std::floor(start / spacing.size + 1e-6) + std::round((units_until(time, spacing.unit) - start) / spacing.size);
  if (!(std::abs(index) < 1e15)) throw InputError("The time {} is too far from the series' others. Correct it.", time);
  return static_cast<TimeIndex>(index);
}

double time_on(const Spacing& spacing, double anchor, TimeIndex index) {
  if (spacing.hours.ever_closes()) return spacing.hours.time_of(index, spacing.size);
  const double distance = static_cast<double>(index - index_on(spacing, anchor, anchor)) * spacing.size;
  const double clock = anchor - day_number(anchor) * seconds_per_day;
  if (spacing.unit == TimeUnit::month) return midnight_months_later(anchor, distance) + clock;
  if (spacing.unit != TimeUnit::weekday) return anchor + distance;
  const double weekdays = units_until(anchor, spacing.unit) + distance;
  return (weekdays + 2 * std::floor(weekdays / 5) - days_after_monday) * seconds_per_day + clock;
}

// The first time that is exactly one step before the next, since the very first may be off the grid.
double anchor_among(std::span<const double> times, const Spacing& spacing) {
  const auto regular = std::ranges::adjacent_find(times, [&](double time, double next) {
    return time_on(spacing, time, index_on(spacing, time, time) + 1) == next;
  });
  return regular == times.end() ? times.front() : *regular;
}

}  // namespace

double TimeZone::offset_at(double time) const {
  if (empty()) return 0;
  return (std::ranges::upper_bound(changes.begin() + 1, changes.end(), time, {}, &Change::time) - 1)->offset;
}

double TimeZone::to_utc(double local) const {
  if (empty()) return local;
  const auto comes_before = [](double time, const Change& change) { return time < change.time + change.offset; };
  return local - (std::upper_bound(changes.begin() + 1, changes.end(), local, comes_before) - 1)->offset;
}

TimeZone TimeZone::with_offsets(std::span<const double> times, std::span<const double> offsets,
                                const Indices& rows) const {
  TimeZone merged;
  const auto add = [&](Change change) {
    if (merged.empty() || (change.offset != merged.changes.back().offset && change.time > merged.changes.back().time)) {
      merged.changes.push_back(change);
    }
  };
  auto own = changes.begin();
  bool has_begun = false;
  for (const std::size_t row : rows) {
    if (std::isnan(offsets[row])) continue;
    for (; own != changes.end() && own->time <= times[row]; ++own) {
      if (!has_begun && own->time < times[row]) add(*own);
    }
    has_begun = true;
    add({times[row], offsets[row]});
  }
  std::for_each(own, changes.end(), add);
  return merged;
}

bool Spacing::is_closed(double time) const {
  return unit == TimeUnit::weekday ? weekday_from_monday(time) >= 5 : !hours.is_open(time, size);
}

double Spacing::seconds() const {
  return size * (unit == TimeUnit::month ? seconds_per_month : unit == TimeUnit::weekday ? seconds_per_day : 1);
}

std::string Spacing::text() const {
  const auto amount = [](double count, std::string_view noun) {
    return fmt::format("{:.9g} {}{}", count, noun, count == 1 ? "" : "s");
  };
  if (unit == TimeUnit::number) return fmt::format("{:.9g}", size);
  if (unit == TimeUnit::weekday) return amount(size, "weekday");
  if (unit == TimeUnit::month) return std::fmod(size, 12) == 0 ? amount(size / 12, "year") : amount(size, "month");
  constexpr std::array<std::pair<double, std::string_view>, 4> units{
      {{7 * seconds_per_day, "week"}, {seconds_per_day, "day"}, {3600, "hour"}, {60, "minute"}}};
  for (const auto& [length, noun] : units) {
    if (std::fmod(size, length) == 0) return amount(size / length, noun);
  }
  return amount(size, "second");
}

std::string Spacing::time_text(double time, const TimeZone& zone) const {
  if (!is_dated()) {
    // A long forecast prints many step numbers, and an integer is formatted several times as quickly.
    const bool is_whole = std::abs(time) < 1e14 && time == std::trunc(time);
    return is_whole ? fmt::to_string(static_cast<std::int64_t>(time)) : fmt::format("{:.14g}", time);
  }
  if (!zone.empty()) return format_time_with_offset(time, zone.offset_at(time));
  const bool whole_days = seconds() >= seconds_per_day && std::fmod(time, seconds_per_day) == 0;
  return format_time(time, whole_days ? TimeFormat::date : TimeFormat::date_and_time);
}

Spacing usual_spacing(std::span<const double> times, bool dated, const TimeZone& zone) {
  const std::vector<double> local = local_times(times, zone);
  Spacing spacing = commonest_spacing(local, dated);
  if (spacing.unit == TimeUnit::second) {
    spacing.hours = find_opening_hours(local, spacing.size, anchor_among(local, spacing));
  }
  // Steps of up to an hour are taken as even in UTC. Longer ones follow the local clock, unless only the UTC times are
  // evenly spaced.
  const bool keeps_to_utc = spacing.unit == TimeUnit::second && !spacing.hours.ever_closes() &&
                            (spacing.size <= 3600 || (are_even(times, spacing.size) && !are_even(local, spacing.size)));
  spacing.is_local = !zone.empty() && !keeps_to_utc;
  return spacing;
}

TimeIndex TimeGrid::index_of(double time) const {
  return index_on(spacing, anchor, spacing.is_local ? zone.to_local(time) : time);
}

double TimeGrid::time_of(TimeIndex index) const {
  const double time = time_on(spacing, anchor, index);
  return spacing.is_local ? zone.to_utc(time) : time;
}

TimeIndex TimeGrid::before(TimeIndex index, TimeIndex steps) const {
  const double distance = static_cast<double>(steps) * spacing.size;
  if (zone.changes.size() < 2 || spacing.is_local || distance < seconds_per_day) return index - steps;
  const double time = time_of(index);
  return index - steps +
         static_cast<TimeIndex>((zone.offset_at(time) - zone.offset_at(time - distance)) / spacing.size);
}

TimeGrid grid_through(std::span<const double> times, const Spacing& spacing, const TimeZone& zone) {
  return {spacing, spacing.is_local ? anchor_among(local_times(times, zone), spacing) : anchor_among(times, spacing),
          zone};
}

double phase_of(double time, Cycle cycle, const Spacing& spacing) {
  if (cycle == Cycle::day) return time / seconds_per_day - day_number(time);
  if (cycle == Cycle::week) return weekday_from_monday(time) / 7;
  const std::chrono::year_month_day date = civil_date(time);
  if (spacing.unit == TimeUnit::month) return (static_cast<unsigned>(date.month()) - 1) / 12.0;
  return (day_number(time) - day_number(midnight_of(date.year() / 1 / 1))) / (date.year().is_leap() ? 366 : 365);
}

}  // namespace flockfit::data
