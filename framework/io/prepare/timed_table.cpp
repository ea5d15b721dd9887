#include "io/prepare/timed_table.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/folds.hpp"
#include "data/times.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/hour_block.hpp"
#include "io/prepare/row_times.hpp"

namespace flockfit::data {
namespace {

// Appends the cells after index `last`. Cells at the same index are averaged, or for a category the last one is kept.
// Returns the position of each new value's first cell.
Indices extend_observations(Observations& observations, TimeIndex last, const std::vector<TimeIndex>& indices,
                            const std::vector<double>& cells, bool averages) {
  Indices firsts;
  double repeats = 0;
  for (std::size_t place = 0; place < cells.size(); ++place) {
    if (std::isnan(cells[place]) || indices[place] <= last) continue;
    if (!firsts.empty() && observations.indices.back() == indices[place]) {
      double& value = observations.values.back();
      value = averages ? value + (cells[place] - value) / ++repeats : cells[place];
    } else {
      observations.append(indices[place], cells[place]);
      firsts.push_back(place);
      repeats = 1;
    }
  }
  return firsts;
}

// The shift that turns the row numbers of a file without times into indices that continue `earlier`. The file may hold
// the whole series again, overlap its end, or be all new. An overlap counts only if the values are varied enough not to
// match by chance. New rows of a block start a new day.
TimeIndex continuation_shift(const Observations& earlier, const std::vector<double>& values, std::size_t width) {
  constexpr std::size_t fewest_distinct_values = 6;
  const auto repeats_at = [&](TimeIndex shift) {
    for (std::size_t place = 0; place < earlier.size(); ++place) {
      const TimeIndex row = earlier.indices[place] - shift - 1;
      if (row < 0 || row >= std::ssize(values) || values[row] != earlier.values[place]) return false;
    }
    return true;
  };
  if (repeats_at(0)) return 0;
  const bool is_distinctive = std::set(earlier.values.begin(), earlier.values.end()).size() >= fewest_distinct_values;
  for (TimeIndex row = 0; is_distinctive && row < std::ssize(values); ++row) {
    if (const TimeIndex shift = earlier.indices.front() - row - 1; repeats_at(shift)) return shift;
  }
  const auto day = static_cast<TimeIndex>(width);
  return (earlier.indices.back() + day - 1) / day * day;
}

bool is_trained(const SeriesLayout& layout) {
  return layout.recent.target.size() > 0;
}

// Counts rows with one kind of irregularity, and keeps the time index of the first.
struct OddRows {
  std::size_t count = 0;
  TimeIndex first = 0;

  void add(TimeIndex index) {
    if (count++ == 0) first = index;
  }
};

}  // namespace

TimedTable::TimedTable(const Table& table, const SeriesLayout& layout, const std::string& target)
    : file_(&table), numbered_(layout.time.empty()), is_soft_sensor_(layout.is_soft_sensor) {
  if (!layout.block.empty()) own_ = unrolled(table, layout.block, target);
  if (is_soft_sensor_ && is_trained(layout) && this->table().find(target) == nullptr) {
    own_.emplace(table).columns.push_back({.name = target, .values = std::vector(table.rows(), no_value)});
  }
  const Table& cells = this->table();
  target_ = &trained_column(cells, target) - cells.columns.data();
  std::vector<const Column*> parts;
  for (const Feature& part : layout.time) parts.push_back(&trained_column(cells, part.name));
  RowTimes times = row_times(cells, parts);
  // A few numbers can spell dates by chance.
  if (is_trained(layout) && !layout.spacing.is_dated() && parts.size() == 1 && parts[0]->type == ColumnType::number) {
    times = {parts[0]->values};
  }
  dated_ = times.dated;
  times_ = std::move(times.values);
  const std::size_t width = layout.block.size();
  if (width > 0 && !numbered_) {
    if (!dated_)
      throw InputError("series.time: a block's rows are days, but '{}' holds no dates. Leave it out.", parts[0]->name);
    for (std::size_t cell = 0; cell < times_.size(); ++cell) {
      times_[cell] += seconds_per_day * static_cast<double>(cell % width) / static_cast<double>(width);
    }
  }
  order_ = positions(0, times_.size());
  timeless_ = std::erase_if(order_, [&](std::size_t row) { return std::isnan(times_[row]); });
  sort_by_time(order_, times_);
  if (layout.keeps_offsets && dated_) apply_time_zone(layout, times.offsets);
  leave_out_closed(layout.spacing);
}

void TimedTable::apply_time_zone(const SeriesLayout& layout, const std::vector<double>& offsets) {
  zone_ = layout.recent.grid.zone;
  if (offsets.empty() && zone_.empty()) return;
  // Times are local if hours from other columns are added to a date, or if the model was trained without offsets.
  const bool uses_local_clock =
      layout.time.size() > 1 || !layout.block.empty() || (is_trained(layout) && zone_.empty());
  if (!uses_local_clock && !offsets.empty()) zone_ = zone_.with_offsets(times_, offsets, order_);
  for (const std::size_t row : order_) {
    if (offsets.empty() || std::isnan(offsets[row])) {
      times_[row] = zone_.to_utc(times_[row]);
    } else if (uses_local_clock) {
      times_[row] += offsets[row];
    }
  }
  sort_by_time(order_, times_);
  if (!is_trained(layout) || zone_.empty() || order_.empty()) return;
  // A different offset would shift the calendar features. After the training period, one hour is allowed for daylight
  // saving.
  const TimeGrid& trained = layout.recent.grid;
  const double first = times_[order_.front()];
  const bool has_seen =
      first >= trained.zone.changes.front().time && first <= trained.time_of(layout.recent.target.indices.back());
  if (std::abs(zone_.offset_at(first) - trained.zone.offset_at(first)) <= (has_seen ? 0 : 3600)) return;
  throw InputError("{} begins at {}, which the training rows would call {}. Write its times in their time zone.",
                   file_->path.string(), layout.spacing.time_text(first, zone_),
                   layout.spacing.time_text(first, trained.zone));
}

void TimedTable::leave_out_closed(const Spacing& spacing) {
  if (!dated_) return;
  std::erase_if(order_, [&](std::size_t row) {
    const bool is_closed = spacing.is_closed(zone_.to_local(times_[row]));
    if (is_closed && !std::isnan(target().values[row])) closed_.push_back(row);
    return is_closed;
  });
}

TimeIndex TimedTable::first_index(TimeGrid grid) const {
  grid.zone = zone_;
  return grid.index_of(times_[grid_rows().front()]);
}

Indices TimedTable::observed() const {
  Indices rows = order_;
  std::erase_if(rows, [&](std::size_t row) { return std::isnan(target().values[row]); });
  if (rows.empty() && !closed_.empty()) {
    throw InputError(
        "{}: all its rows lie at hours or on weekdays that the training rows seldom or never had. Train on such "
        "rows too.",
        file_->path.string());
  }
  if (rows.empty()) {
    throw InputError("{}: no row has both a time and a value for '{}'. Check series.time and data.target. {}",
                     file_->path.string(), target().name, join(file_->notes, " "));
  }
  return rows;
}

History TimedTable::history(const SeriesLayout& layout, Notes& notes, Notes& warnings) const {
  History empty{.grid = grid_through(picked(times_, grid_rows()), layout.spacing, zone_)};
  empty.covariates.resize(layout.covariates.size());
  const std::vector<TimeIndex> indices = indices_on(empty.grid);
  return extended(std::move(empty), indices, layout, notes, warnings);
}

History TimedTable::continuing(History earlier, const SeriesLayout& layout, Notes& notes, Notes& warnings) const {
  earlier.grid.zone = zone_;
  std::vector<TimeIndex> indices = indices_on(earlier.grid);
  if (numbered_) {
    const TimeIndex shift =
        continuation_shift(earlier.target, target().values, std::max<std::size_t>(layout.block.size(), 1));
    for (TimeIndex& index : indices) index += shift;
  }
  earlier.rows.resize(earlier.target.size());
  return extended(std::move(earlier), indices, layout, notes, warnings);
}

std::vector<TimeIndex> TimedTable::indices_on(const TimeGrid& grid) const {
  if (dated_ != grid.spacing.is_dated()) {
    throw InputError("{} gives its times as {}, and the training rows did not. Write them as in the training file.",
                     file_->path.string(), dated_ ? "dates" : "numbers");
  }
  std::vector<TimeIndex> indices(order_.size());
  std::ranges::transform(order_, indices.begin(), [&](std::size_t row) { return grid.index_of(times_[row]); });
  return indices;
}

History TimedTable::extended(History history, const std::vector<TimeIndex>& indices, const SeriesLayout& layout,
                             Notes& notes, Notes& warnings) const {
  const TimeIndex last =
      history.target.indices.empty() ? std::numeric_limits<TimeIndex>::min() : history.target.indices.back();
  const std::size_t width = std::max<std::size_t>(layout.block.size(), 1);
  for (const std::size_t place :
       extend_observations(history.target, last, indices, picked(target().values, order_), true)) {
    history.rows.push_back(order_[place] / width + 1);
  }
  for (std::size_t place = 0; place < layout.covariates.size(); ++place) {
    const Feature& column = layout.covariates[place].column;
    Observations& observations = history.covariates[place];
    observations = observations.slice(std::numeric_limits<TimeIndex>::min(), last);
    extend_observations(observations, last, indices, feature_cells(column, table(), order_, warnings),
                        column.levels.empty());
  }
  report_rows(history.grid, indices, notes, warnings);
  return history;
}

void TimedTable::report_rows(const TimeGrid& grid, const std::vector<TimeIndex>& indices, Notes& notes,
                             Notes& warnings) const {
  OddRows repeats;
  OddRows gaps;
  OddRows off_grid;
  std::size_t missing_steps = 0;
  std::optional<TimeIndex> previous;
  const bool may_be_off_grid = !numbered_ && grid.spacing.unit != TimeUnit::month;
  for (std::size_t place = 0; place < indices.size(); ++place) {
    if (!is_soft_sensor_ && std::isnan(target().values[order_[place]])) continue;
    const TimeIndex index = indices[place];
    if (previous == index) repeats.add(index);
    if (previous && index > *previous + 1) {
      gaps.add(*previous + 1);
      missing_steps += index - *previous - 1;
    }
    if (may_be_off_grid && std::abs(times_[order_[place]] - grid.time_of(index)) > grid.spacing.seconds() / 10)
      off_grid.add(index);
    previous = index;
  }
  const std::string file = file_->path.filename().string();
  if (timeless_ > 0) notes.push_back(fmt::format("Dropped {} of {} without a time.", counted(timeless_, "row"), file));
  if (!closed_.empty()) {
    warnings.push_back(fmt::format(
        "Dropped {} of {} at hours or on weekdays that the training rows seldom or never had, the first at {}. To "
        "forecast such times, train on rows that have them.",
        counted(closed_.size(), "row"), file, grid.spacing.time_text(times_[closed_.front()], zone_)));
  }
  if (gaps.count > 0) {
    warnings.push_back(fmt::format("{} has {} with {} in all, the first at {}. Lags that fall in a gap {}.", file,
                                   counted(gaps.count, "gap"), counted(missing_steps, "missing value"),
                                   grid.text_of(gaps.first),
                                   is_soft_sensor_ ? "keep the value before it" : "are interpolated"));
  }
  if (repeats.count > 0) {
    warnings.push_back(fmt::format(
        "{} has {} with a repeated time, the first at {}. Values of one time are averaged.{}", file,
        counted(repeats.count, "row"), grid.text_of(repeats.first),
        2 * repeats.count >= indices.size() ? " If another column holds the hour, add it to series.time; if "
                                              "it names a site or product, give each a column or a file."
                                            : ""));
  }
  if (off_grid.count > 0) {
    warnings.push_back(
        fmt::format("{} has {} off the series' spacing of {}, the first near {}. Each counts at the "
                    "nearest regular time.",
                    file, counted(off_grid.count, "row"), grid.spacing.text(), grid.text_of(off_grid.first)));
  }
}

}  // namespace flockfit::data
