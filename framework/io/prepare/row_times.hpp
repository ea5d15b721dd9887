#pragma once

#include <vector>

#include "io/table/table.hpp"

namespace flockfit::data {

[[nodiscard]] bool is_time_of_day(const Column& column);

/// The columns that date a table's rows, the largest part first: the first column of dates that most rows have, or else
/// columns named year, month and day; then any time of day, or hour and minute. Empty if together they do not vary, or
/// if one is the target.
[[nodiscard]] std::vector<const Column*> date_columns(const Table& table, const Column* target = nullptr);

struct RowTimes {
  /// NaN for a row without one.
  std::vector<double> values;
  /// Whether they are seconds since 1970.
  bool dated = false;
  /// Each row's offset from UTC in seconds, or NaN. Empty if no time states one.
  std::vector<double> offsets;
};

/// Each row's time, from one column of dates or numbers; from a date, an hour and a minute; or from a year, a month
/// and so on down to the minute. A date holds for the hours below it, as in merged cells. Without columns, the rows'
/// numbers. Throws InputError.
[[nodiscard]] RowTimes row_times(const Table& table, const std::vector<const Column*>& parts);

}  // namespace flockfit::data
