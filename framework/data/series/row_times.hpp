#pragma once

#include <vector>

#include "data/table.hpp"

namespace flockfit::data {

struct RowTimes {
  /// NaN for a row without one.
  std::vector<double> values;
  /// Whether they are seconds since 1970.
  bool dated = false;
};

/// Each row's time, from one column of dates or numbers; from a date, an hour and a minute; or from a year, a month
/// and so on down to the minute. Without columns, the rows' numbers. Throws InputError.
[[nodiscard]] RowTimes row_times(const Table& table, const std::vector<const Column*>& parts);

}  // namespace flockfit::data
