#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "data/series/time_grid.hpp"
#include "data/times.hpp"

namespace flockfit::data {
namespace {

using Counts = std::vector<std::int64_t>;

/// The quotient and remainder of a floor division.
struct InCycles {
  std::int64_t cycle;
  std::int64_t place;
};

InCycles in_cycles(std::int64_t count, std::int64_t length) {
  const std::int64_t place = (count % length + length) % length;
  return {(count - place) / length, place};
}

std::int64_t steps_per_day(double size) {
  return std::llround(seconds_per_day / size);
}

/// Days count from a Monday.
InCycles day_and_step(double time, double size, double phase) {
  InCycles steps = in_cycles(std::llround((time - phase) / size), steps_per_day(size));
  steps.cycle += days_after_monday;
  return steps;
}

/// A position is closed if the commonest occurs more than this many times as often. One stray row would otherwise put a
/// gap into every cycle.
constexpr std::int64_t stray_ratio = 20;

/// The positions within a cycle at which these ascending counts usually occur. If the span is too short, or a position
/// could be absent by chance, all positions are returned.
Counts places_that_occur(Counts counts, std::int64_t length, std::int64_t shortest_span) {
  counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
  std::map<std::int64_t, std::int64_t> occurrences;
  double cycles = 0;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    const auto [cycle, place] = in_cycles(counts[index], length);
    ++occurrences[place];
    cycles += index == 0 || cycle != in_cycles(counts[index - 1], length).cycle ? 1 : 0;
  }
  const std::int64_t commonest =
      std::ranges::max_element(occurrences, {}, [](const auto& each) { return each.second; })->second;
  Counts places;
  for (const auto& [place, count] : occurrences) {
    if (stray_ratio * count >= commonest) places.push_back(place);
  }
  const double filled = static_cast<double>(counts.size()) / (cycles * static_cast<double>(places.size()));
  const double missed_by_chance = static_cast<double>(length) * std::pow(std::max(1 - filled, 0.0), cycles);
  if (counts.back() - counts.front() >= shortest_span && missed_by_chance < 0.05) return places;
  Counts all(length);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

bool OpeningHours::is_open(double time, double size) const {
  if (!ever_closes()) return true;
  const auto [day, step] = day_and_step(time, size, phase);
  return std::ranges::binary_search(steps, step) && std::ranges::binary_search(weekdays, in_cycles(day, 7).place);
}

std::int64_t OpeningHours::number_of(double time, double size) const {
  const auto [day, step] = day_and_step(time, size, phase);
  const auto [week, weekday] = in_cycles(day, 7);
  const std::int64_t days_before =
      week * std::ssize(weekdays) + (std::ranges::lower_bound(weekdays, weekday) - weekdays.begin());
  const std::int64_t steps_today =
      std::ranges::binary_search(weekdays, weekday) ? std::ranges::upper_bound(steps, step) - steps.begin() : 0;
  return days_before * std::ssize(steps) + steps_today - 1;
}

double OpeningHours::time_of(std::int64_t number, double size) const {
  const auto [open_day, step] = in_cycles(number, std::ssize(steps));
  const auto [week, weekday] = in_cycles(open_day, std::ssize(weekdays));
  const std::int64_t day = 7 * week + weekdays[weekday] - days_after_monday;
  return static_cast<double>(day) * seconds_per_day + phase + static_cast<double>(steps[step]) * size;
}

OpeningHours find_opening_hours(std::span<const double> times, double size, double anchor) {
  if (size < 1 || std::fmod(seconds_per_day, size) != 0) return {};
  OpeningHours hours{.phase = anchor - size * std::floor(anchor / size)};
  const std::int64_t per_day = steps_per_day(size);
  Counts steps;
  Counts days;
  for (const double time : times) {
    const auto [day, step] = day_and_step(time, size, hours.phase);
    steps.push_back(day * per_day + step);
    days.push_back(day);
  }
  hours.steps = places_that_occur(std::move(steps), per_day, 4 * per_day);
  hours.weekdays = places_that_occur(std::move(days), 7, 14);
  return std::ssize(hours.steps) < per_day || hours.weekdays.size() < 7 ? hours : OpeningHours{};
}

}  // namespace flockfit::data
