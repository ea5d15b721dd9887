#include "io/table/conversions.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "data/no_value.hpp"
#include "data/times.hpp"
#include "io/table/cell.hpp"
#include "io/table/numbers.hpp"
#include "io/table/spreadsheet.hpp"
#include "io/table/table.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

double choose_reading(const NumberReadings& readings, char decimal_mark, std::size_t index, NumberConversion& result) {
  if (readings.with_point == readings.with_comma || !readings.any()) return readings.with_point;
  if (std::isnan(readings.with_comma)) {
    ++result.points;
    return readings.with_point;
  }
  if (std::isnan(readings.with_point)) {
    ++result.commas;
    return readings.with_comma;
  }
  const bool has_comma = std::abs(readings.with_point) > std::abs(readings.with_comma);
  if (!result.ambiguous || (has_comma && !result.ambiguous_has_comma)) {
    result.ambiguous = index;
    result.ambiguous_has_comma = has_comma;
  }
  return decimal_mark == ',' ? readings.with_comma : readings.with_point;
}

struct AmbiguousDate {
  std::size_t index;
  DateReadings readings;
};

void choose_date_order(const std::vector<AmbiguousDate>& dates, std::optional<DateOrder> preferred, bool binding,
                       TimeConversion& result) {
  std::array<std::size_t, std::tuple_size_v<DateReadings>> fitting{};
  for (const AmbiguousDate& date : dates) {
    for (std::size_t order = 0; order < fitting.size(); ++order)
      fitting[order] += std::isnan(date.readings[order]) ? 0 : 1;
  }
  const auto best = static_cast<DateOrder>(std::ranges::max_element(fitting) - fitting.begin());
  if (preferred && (fitting[*preferred] == fitting[best] || (binding && 2 * fitting[*preferred] > fitting[best]))) {
    result.order = preferred;
    return;
  }
  result.order = best;
  for (std::size_t rival = best + 1; rival < fitting.size(); ++rival) {
    if (fitting[rival] < fitting[best]) continue;
    const auto differs = [&](const AmbiguousDate& date) {
      return std::abs(date.readings[rival] - date.readings[best]) > 0;
    };
    if (const auto found = std::ranges::find_if(dates, differs); found != dates.end()) result.ambiguous = found->index;
  }
}

/// "2020-03-04 08:00-09:00" parses as a time with the offset -09:00. If the offsets move with the times, they are
/// really the ends of periods, and the start times are restored.
void read_offsets_as_period_ends(TimeConversion& times) {
  std::optional<std::size_t> first;
  bool offsets_vary = false;
  const auto length = [&](std::size_t row) { return -times.offsets[row] - (times.values[row] + times.offsets[row]); };
  for (std::size_t row = 0; row < times.offsets.size(); ++row) {
    if (std::isnan(length(row))) continue;
    if (!first) first = row;
    if (times.offsets[row] > 0 || std::fmod(length(row) - length(*first), seconds_per_day) != 0) return;
    offsets_vary = offsets_vary || times.offsets[row] != times.offsets[*first];
  }
  if (!offsets_vary) return;
  for (std::size_t row = 0; row < times.offsets.size(); ++row) {
    if (!std::isnan(times.offsets[row])) times.values[row] += times.offsets[row];
  }
  times.offsets.clear();
}

struct TimeCode {
  std::string_view name;
  double (*time_of)(double number);
};

// The ranges run from the 1950s to about 2100, and none overlaps another.
constexpr std::array<TimeCode, 4> time_codes{
    {{"year, month and day in digits", time_from_digits},
     {"a spreadsheet's day numbers",
      [](double days) { return days >= 20'000 && days < 75'000 ? time_from_serial(days, false) : no_value; }},
     {"MATLAB's day numbers",
      [](double days) {
        constexpr double before_spreadsheets = 693'960;
        return days >= 710'000 && days < 770'000 ? time_from_serial(days - before_spreadsheets, false) : no_value;
      }},
     {"seconds since 1970", [](double seconds) { return seconds >= 3e8 && seconds < 4e9 ? seconds : no_value; }}}};

}  // namespace

MissingValues::MissingValues(const std::vector<std::string>& marks, std::vector<std::string> exempt)
    : exempt_(std::move(exempt)) {
  for (const std::string& mark : marks) {
    keys_.insert(name_key(mark));
    if (const NumberReadings readings = read_number(trimmed(mark)); readings.any())
      numbers_.push_back(readings.either());
  }
}

bool MissingValues::has(const Cell& cell) const {
  if (keys_.empty()) return false;
  return keys_.contains(name_key(text_of(cell))) || has(read_number(cell.text).either());
}

bool ColumnCells::is_missing(const Cell& cell) const {
  return (cell.kind == CellKind::text && means_no_value(cell.text)) || missing->has(cell);
}

std::string ColumnCells::name_cell(std::size_t index) const {
  const std::size_t row = first_row + index;
  return fmt::format("{} in row {}", quote(text_of(grid->at(row, column))), grid->place(row).number);
}

std::string ColumnCells::name_cells(const CellTally& tally) const {
  std::vector<std::string> names(tally.first_indices.size());
  std::ranges::transform(tally.first_indices, names.begin(), [&](std::size_t index) { return name_cell(index); });
  const std::size_t unnamed = tally.count - names.size();
  return join(names, ", ") + (unnamed > 0 ? fmt::format(" and {} more", unnamed) : "");
}

NumberConversion to_numbers(const ColumnCells& cells, char decimal_mark) {
  NumberConversion result;
  result.values.assign(cells.size, no_value);
  cells.for_each([&](std::size_t index, const Cell& cell) {
    double value = cell.kind == CellKind::number ? cell.value : no_value;
    // A spreadsheet's durations are counted in days, and those of up to one day look like times of day.
    if (cell.kind == CellKind::time && cell.value >= 0 && cell.value <= seconds_per_day)
      value = cell.value / seconds_per_day;
    if (cell.kind == CellKind::text) value = choose_reading(read_number(cell.text), decimal_mark, index, result);
    if (std::isnan(value)) {
      if (!cells.is_missing(cell)) result.unreadable.add(index);
    } else if (!cells.missing->has(value)) {
      result.values[index] = value;
      ++result.readable;
    }
  });
  return result;
}

TimeConversion to_times(const ColumnCells& cells, std::optional<DateOrder> preferred, bool binding) {
  TimeConversion result;
  result.values.assign(cells.size, no_value);
  const auto take = [&](std::size_t index, double seconds) {
    result.values[index] = seconds;
    if (std::isnan(seconds)) {
      result.unreadable.add(index);
    } else {
      ++result.readable;
    }
  };
  std::vector<AmbiguousDate> open;
  cells.for_each([&](std::size_t index, const Cell& cell) {
    if (cells.missing->has(cell)) return;
    if (cell.kind != CellKind::text) return take(index, cell.kind == CellKind::time ? cell.value : no_value);
    double offset = no_value;
    const DateReadings readings = read_date(cell.text, offset);
    if (!std::isnan(offset) && any_reading(readings)) {
      result.offsets.resize(cells.size, no_value);
      result.offsets[index] = offset;
    }
    if (std::ranges::count(readings, readings.front()) == std::ssize(readings)) {
      take(index, readings.front());
    } else if (any_reading(readings)) {
      open.push_back({index, readings});
    } else if (!cells.is_missing(cell)) {
      take(index, no_value);
    }
  });
  if (!open.empty()) choose_date_order(open, preferred, binding, result);
  for (const AmbiguousDate& date : open) take(date.index, date.readings[result.order.value_or(day_first)]);
  read_offsets_as_period_ends(result);
  return result;
}

std::string_view numbers_to_times(std::span<double> values, bool is_expected) {
  if (std::ranges::all_of(values, is_nan)) return {};
  for (const TimeCode& code : std::span(time_codes).first(is_expected ? time_codes.size() : 1)) {
    if (std::ranges::any_of(values,
                            [&](double value) { return !std::isnan(value) && std::isnan(code.time_of(value)); }))
      continue;
    std::ranges::transform(values, values.begin(), code.time_of);
    return code.name;
  }
  return {};
}

LevelConversion to_levels(const ColumnCells& cells, bool keeps_na) {
  struct Spelling {
    double level = no_value;
    std::size_t first_index = 0;
    std::size_t uses = 0;
  };
  LevelConversion result;
  result.values.assign(cells.size, no_value);
  std::unordered_map<std::string, Spelling> spellings;
  std::unordered_map<std::string, std::size_t> by_key;
  std::vector<const Spelling*> usual;
  std::string text;
  cells.for_each([&](std::size_t index, const Cell& cell) {
    if (cell.kind == CellKind::text) {
      text = cell.text;
    } else {
      text = text_of(cell);
    }
    const auto [entry, is_new] = spellings.try_emplace(text, Spelling{.first_index = index});
    Spelling& spelling = entry->second;
    if (is_new && (!means_missing(text) || cells.missing->is_exempt(text) || (keeps_na && text == "NA")) &&
        !cells.missing->has(cell)) {
      const auto [level, is_first] = by_key.try_emplace(level_key(text_of(cell)), usual.size());
      if (is_first) {
        usual.push_back(&spelling);
        result.levels.push_back(text_of(cell));
      }
      spelling.level = static_cast<double>(level->second);
    }
    if (std::isnan(spelling.level)) return;
    result.values[index] = spelling.level;
    ++result.readable;
    const auto level = static_cast<std::size_t>(spelling.level);
    if (++spelling.uses > usual[level]->uses) {
      usual[level] = &spelling;
      result.levels[level] = text_of(cell);
    }
  });
  if (spellings.size() == usual.size()) return result;
  for (const auto& [written, spelling] : spellings) {
    if (std::isnan(spelling.level) || tidy(written) == result.levels[static_cast<std::size_t>(spelling.level)])
      continue;
    if (usual[static_cast<std::size_t>(spelling.level)] == &spelling) continue;
    result.respelled = std::min(result.respelled.value_or(cells.size), spelling.first_index);
  }
  return result;
}

}  // namespace flockfit::data
