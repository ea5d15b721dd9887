#include "io/prepare/row_times.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "base/error.hpp"
#include "data/no_value.hpp"
#include "data/times.hpp"
#include "io/prepare/columns.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/table/dates.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

// Numbers such as 20200304 or 202003 are read as dates. As plain numbers they would jump at each month's end.
RowTimes leading_times(const Column& column) {
  if (column.type == ColumnType::time) return {column.values, true, column.offsets};
  RowTimes packed{column.values, true};
  for (double& time : packed.values) {
    if (std::isnan(time)) continue;
    const bool is_month = time < 1e6;
    time = time_from_digits(is_month ? 100 * time + 1 : time);
    if (std::isnan(time)) return {column.values, false};
  }
  return packed;
}

bool holds_years(const Column& column) {
  return column.type == ColumnType::number &&
         std::ranges::none_of(column.values, [](double year) { return year < 1000 || year > 9999; });
}

RowTimes dates_from_parts(const Table& table, std::span<const Column* const> parts) {
  RowTimes times{std::vector<double>(table.rows()), true};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double year = parts[0]->values[row];
    const double month = parts[1]->values[row];
    const double day = parts.size() > 2 ? parts[2]->values[row] : 1;
    times.values[row] = midnight_on(year, month, day);
    if (std::isnan(times.values[row]) && !std::isnan(year + month + day)) {
      throw InputError(
          "series.time: data row {} of {} has year {}, month {} and day {}, which is no date. List the "
          "columns from the year down.",
          row + 1, table.path.string(), year, month, day);
    }
  }
  return times;
}

void add_clock_part(const Table& table, const Column& part, double unit, double most, std::vector<double>& times) {
  const bool is_clock = is_time_of_day(part);
  for (std::size_t row = 0; row < times.size(); ++row) {
    const double value = part.values[row];
    if (!is_clock && (value < 0 || value > most)) {
      throw InputError(
          "series.time: '{}' is {} in data row {} of {}, where a number from 0 to {} belongs. List the "
          "date, then the hour, then the minute.",
          part.name, value, row + 1, table.path.string(), most);
    }
    times[row] += is_clock ? value : value * unit;
  }
}

bool mostly_present(const Column& column) {
  return 2 * std::ranges::count_if(column.values, is_nan) < std::ssize(column.values);
}

// The column of whole numbers in [least, most] whose name has this meaning, or null.
const Column* named_part(const Table& table, TimeWord meaning, double least, double most) {
  const auto is_invalid = [&](double cell) { return cell < least || cell > most || cell > std::floor(cell); };
  const auto found = std::ranges::find_if(table.columns, [&](const Column& column) {
    return column.type == ColumnType::number && time_word(column.name) == meaning && mostly_present(column) &&
           std::ranges::none_of(column.values, is_invalid);
  });
  return found == table.columns.end() ? nullptr : &*found;
}

// Appends the table's time-of-day column, or else its hour and minute columns, if it has them.
std::vector<const Column*> with_clock(const Table& table, std::vector<const Column*> parts) {
  const auto clock = std::ranges::find_if(
      table.columns, [](const Column& column) { return is_time_of_day(column) && mostly_present(column); });
  if (clock != table.columns.end()) {
    parts.push_back(&*clock);
  } else if (const Column* hour = named_part(table, TimeWord::hour, 0, 24)) {
    parts.push_back(hour);
    if (const Column* minute = named_part(table, TimeWord::minute, 0, 60)) parts.push_back(minute);
  }
  return parts;
}

// Whether the years strictly rise or fall. Otherwise they are an attribute, such as the year of construction.
bool runs_through_years(const Column& column) {
  const std::vector<double>& years = column.values;
  const auto always = [&](auto in_order) {
    return std::ranges::adjacent_find(years, std::not_fn(in_order)) == years.end();
  };
  return always(std::less{}) || always(std::greater{});
}

std::vector<const Column*> date_in_parts(const Table& table) {
  const Column* year = named_part(table, TimeWord::year, 1000, 9999);
  const Column* month = named_part(table, TimeWord::month, 1, 12);
  if (year == nullptr) return {};
  if (month == nullptr) return runs_through_years(*year) ? std::vector{year} : std::vector<const Column*>{};
  const Column* day = named_part(table, TimeWord::day, 1, 31);
  for (std::size_t row = 0; day != nullptr && row < table.rows(); ++row) {
    const double midnight = midnight_on(year->values[row], month->values[row], day->values[row]);
    if (std::isnan(midnight) && !std::isnan(year->values[row] + month->values[row] + day->values[row])) day = nullptr;
  }
  return day == nullptr ? std::vector{year, month} : with_clock(table, {year, month, day});
}

}  // namespace

bool is_time_of_day(const Column& column) {
  return column.type == ColumnType::time &&
         std::ranges::none_of(column.values, [](double time) { return time < 0 || time > seconds_per_day; });
}

std::vector<const Column*> date_columns(const Table& table, const Column* target) {
  const auto vary = [&](const std::vector<const Column*>& parts) {
    return !parts.empty() && std::ranges::count(parts, target) == 0 && cells_vary(row_times(table, parts).values);
  };
  for (const Column& column : table.columns) {
    if (column.type != ColumnType::time || is_time_of_day(column) || !mostly_present(column)) continue;
    std::vector<const Column*> parts{&column};
    if (time_format_for(column.local_times()) == TimeFormat::date) parts = with_clock(table, parts);
    if (vary(parts)) return parts;
  }
  std::vector<const Column*> parts = date_in_parts(table);
  if (!vary(parts)) parts.clear();
  return parts;
}

RowTimes row_times(const Table& table, const std::vector<const Column*>& parts) {
  RowTimes times;
  if (parts.empty()) {
    times.values.resize(table.rows());
    std::iota(times.values.begin(), times.values.end(), 1);
    return times;
  }
  for (const Column* part : parts) {
    if (!has_levels(*part)) continue;
    throw InputError(
        "series.time: column '{}' of {} holds words. Name a column of dates or numbers, or leave "
        "series.time out to take the rows in their order.",
        part->name, table.path.string());
  }
  const std::size_t date_parts =
      parts.size() > 1 && holds_years(*parts[0]) ? std::min<std::size_t>(parts.size(), 3) : 1;
  times = date_parts > 1 ? dates_from_parts(table, std::span(parts).first(date_parts)) : leading_times(*parts[0]);
  if (parts.size() > date_parts && !times.dated) {
    throw InputError(
        "series.time: '{}' is neither a date nor a year, so no hour can follow it. Leave series.time out "
        "to take the rows in their order.",
        parts[0]->name);
  }
  if (parts.size() > date_parts + 2) throw InputError("series.time names columns beyond the minute. Leave them out.");
  if (parts.size() > date_parts) {
    for (std::size_t row = 1; row < table.rows(); ++row) {
      if (!std::isnan(times.values[row])) continue;
      times.values[row] = times.values[row - 1];
      if (!times.offsets.empty()) times.offsets[row] = times.offsets[row - 1];
    }
    add_clock_part(table, *parts[date_parts], 3600, 24, times.values);
  }
  if (parts.size() > date_parts + 1) add_clock_part(table, *parts[date_parts + 1], 60, 60, times.values);
  return times;
}

}  // namespace flockfit::data
