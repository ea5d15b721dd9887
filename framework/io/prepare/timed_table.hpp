#pragma once

#include <optional>

#include "data/series/layout.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// A table with a row for each value of the series, and the rows' times.
class TimedTable {
 public:
  /// Of the layout, only the time columns, the block, the grid and whether it is a soft sensor matter. `table` must
  /// outlive this. Throws InputError.
  TimedTable(const Table& table, const SeriesLayout& layout, const std::string& target);

  [[nodiscard]] const Table& table() const { return own_ ? *own_ : *file_; }
  [[nodiscard]] const Column& target() const { return table().columns[target_]; }
  [[nodiscard]] bool is_dated() const { return dated_; }
  [[nodiscard]] const TimeZone& zone() const { return zone_; }
  /// NaN for a row without one. In UTC, unless the zone is empty.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  /// The rows that have a time at which the series is open, the oldest first.
  [[nodiscard]] const Indices& order() const { return order_; }
  /// The rows of `order` that have a target. Throws InputError if there is none.
  [[nodiscard]] Indices observed() const;

  /// Leaves out the rows at times that this spacing has no time index for.
  void leave_out_closed(const Spacing& spacing);

  /// The time index on this grid of the first row with a target, or for a soft sensor of the first row.
  [[nodiscard]] TimeIndex first_index(TimeGrid grid) const;

  /// The table's history. Adds notes and warnings on missing, repeated and irregular times.
  [[nodiscard]] History history(const SeriesLayout& layout, Notes& notes, Notes& warnings) const;

  /// Extends `earlier` by this table's later rows. Rows without times follow its end, after any overlap with it.
  [[nodiscard]] History continuing(History earlier, const SeriesLayout& layout, Notes& notes, Notes& warnings) const;

 private:
  /// The rows that must lie on the grid. A soft sensor's inputs count even where its target was not measured.
  [[nodiscard]] Indices grid_rows() const { return is_soft_sensor_ && !order_.empty() ? order_ : observed(); }
  void apply_time_zone(const SeriesLayout& layout, const std::vector<double>& offsets);
  [[nodiscard]] std::vector<TimeIndex> indices_on(const TimeGrid& grid) const;
  [[nodiscard]] History extended(History history, const std::vector<TimeIndex>& indices, const SeriesLayout& layout,
                                 Notes& notes, Notes& warnings) const;
  void report_rows(const TimeGrid& grid, const std::vector<TimeIndex>& indices, Notes& notes, Notes& warnings) const;

  const Table* file_;
  /// The file with its block unrolled, or with an empty column for a target that it lacks.
  std::optional<Table> own_;
  std::size_t target_ = 0;
  bool dated_ = false;
  bool numbered_;
  bool is_soft_sensor_;
  std::vector<double> times_;
  TimeZone zone_;
  Indices order_;
  /// The rows with a target that `leave_out_closed` took out of the order.
  Indices closed_;
  std::size_t timeless_ = 0;
};

}  // namespace flockfit::data
