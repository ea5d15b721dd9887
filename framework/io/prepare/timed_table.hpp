#pragma once

#include <optional>

#include "data/series/layout.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// A table with a row for each value of the series, and the rows' times.
class TimedTable {
 public:
  /// Of the layout, only the time columns, the block and the grid matter. `table` must outlive this.
  /// Throws InputError.
  TimedTable(const Table& table, const SeriesLayout& layout, const std::string& target);

  [[nodiscard]] const Table& table() const { return unrolled_ ? *unrolled_ : *file_; }
  [[nodiscard]] const Column& target() const { return table().columns[target_]; }
  [[nodiscard]] bool is_dated() const { return dated_; }
  [[nodiscard]] const Zone& zone() const { return zone_; }
  /// NaN for a row without one. In UTC, unless the zone is empty.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  /// The rows that have a time at which the series is open, the oldest first.
  [[nodiscard]] const Indices& order() const { return order_; }
  /// Those of them that have a target too. There is at least one.
  [[nodiscard]] Indices observed() const;

  /// Leaves out the rows at times that this spacing has no slot for.
  void leave_out_closed(const Spacing& spacing);

  /// The slot on this grid of the first row with a target.
  [[nodiscard]] Slot first_slot(TimeGrid grid) const;

  /// The series that it holds. Adds notes and warnings on missing, repeated and irregular times.
  [[nodiscard]] History history(const SeriesLayout& layout, Notes& notes, Notes& warnings) const;

  /// `earlier`, and then what this holds after its end. Numbered rows follow on from it, unless they repeat its end.
  [[nodiscard]] History continuing(History earlier, const SeriesLayout& layout, Notes& notes, Notes& warnings) const;

 private:
  void settle_zone(const SeriesLayout& layout, const std::vector<double>& offsets);
  [[nodiscard]] std::vector<Slot> slots_on(const TimeGrid& grid) const;
  [[nodiscard]] History extended(History history, const std::vector<Slot>& slots, const SeriesLayout& layout,
                                 Notes& notes, Notes& warnings) const;
  void report_rows(const TimeGrid& grid, const std::vector<Slot>& slots, Notes& notes, Notes& warnings) const;

  const Table* file_;
  std::optional<Table> unrolled_;
  std::size_t target_ = 0;
  bool dated_ = false;
  bool numbered_;
  std::vector<double> times_;
  Zone zone_;
  Indices order_;
  /// The rows with a target that `leave_out_closed` took out of the order.
  Indices closed_;
  std::size_t timeless_ = 0;
};

}  // namespace flockfit::data
