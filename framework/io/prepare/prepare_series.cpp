#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/folds.hpp"
#include "data/series/layout.hpp"
#include "data/series/series.hpp"
#include "io/prepare/hour_block.hpp"
#include "io/prepare/prepare.hpp"
#include "io/prepare/row_times.hpp"
#include "io/prepare/screening.hpp"
#include "io/prepare/timed_table.hpp"

namespace flockfit::data {
namespace {

void require_series_options(const DatasetSpec& spec) {
  if (spec.data.ordered == false)
    throw InputError("data.ordered is false, but a series is in time order. Leave it out.");
  if (!spec.validation.group.empty()) {
    throw InputError(
        "validation.group does not apply to a series, which is split by time. Leave it out, and give each "
        "group's series a file of its own.");
  }
}

std::vector<Feature> time_features(const Table& table, const SeriesOptions& options) {
  std::vector<const Column*> columns = date_columns(table);
  if (!options.time.empty()) columns.clear();
  for (const ColumnRef& listed : listed_columns(table, options.time, "series.time")) columns.push_back(listed.column);
  std::vector<Feature> parts;
  parts.reserve(columns.size());
  for (const Column* column : columns)
    parts.push_back({.name = column->name, .is_time = column->type == ColumnType::time});
  return parts;
}

// pandas saves its index under an empty heading. It has gaps after a filter, and starts again after a concatenation.
bool is_pandas_index(const Table& table, const ColumnRef& predictor) {
  const Column& column = *predictor.column;
  return !predictor.named && table.has_header && column.type == ColumnType::number &&
         (column.name == "column_1" || column.name.starts_with("Unnamed: 0")) &&
         std::ranges::all_of(column.values, [](double cell) { return cell == std::floor(cell); });
}

// Whether the column is a counter, a constant or free text, and so cannot be a covariate.
bool is_unusable(const Table& table, const ColumnRef& predictor) {
  Notes ignored;
  return is_pandas_index(table, predictor) ||
         (!predictor.named &&
          screen_features({predictor}, positions(0, table.rows()), Use::beside_lags, ignored).empty());
}

// A block gets only the covariates in series.known. Its other columns describe the whole day, as a daily total does,
// and would leak later hours into earlier forecasts.
std::vector<ColumnRef> covariate_columns(const TimedTable& timed, const SeriesLayout& layout, const DatasetSpec& spec,
                                         const std::vector<ColumnRef>& known) {
  std::vector<ColumnRef> predictors =
      layout.block.empty() ? predictor_columns(timed.table(), spec) : std::vector<ColumnRef>{};
  std::erase_if(predictors, [&](const ColumnRef& predictor) {
    return std::ranges::count(known, predictor.column, &ColumnRef::column) > 0 ||
           std::ranges::count(layout.time, predictor.column->name, &Feature::name) > 0 ||
           (!predictor.named && predictor.column->type == ColumnType::time);
  });
  for (const ColumnRef& predictor : known) {
    if (predictor.column == &timed.target()) {
      throw InputError("series.known names '{}', which is the target. Leave it out.", predictor.column->name);
    }
    predictors.push_back({predictor.column, true});
  }
  return predictors;
}

std::vector<Covariate> screen_covariates(const TimedTable& timed, const SeriesLayout& layout, const DatasetSpec& spec,
                                         const Indices& rows, Notes& notes) {
  const std::vector<ColumnRef> known =
      spec.series ? listed_columns(timed.table(), spec.series->known, "series.known") : std::vector<ColumnRef>{};
  std::vector<ColumnRef> predictors = covariate_columns(timed, layout, spec, known);
  if (std::erase_if(predictors, [&](const ColumnRef& predictor) { return is_pandas_index(timed.table(), predictor); }) >
      0) {
    notes.emplace_back("Left out the row index, which has no name. To use it, name it in data.features.");
  }
  std::vector<Covariate> covariates;
  for (Feature& feature : screen_features(predictors, rows, Use::beside_lags, notes)) {
    const bool is_known =
        std::ranges::any_of(known, [&](const ColumnRef& predictor) { return predictor.column->name == feature.name; });
    covariates.push_back({std::move(feature), is_known});
  }
  return covariates;
}

void append_test_file(Series& series, const Table& test, SeriesLayout layout, const std::string& target) {
  const TimeGrid& grid = series.history.grid;
  const TimeIndex last = series.history.target.indices.back();
  layout.recent = {grid, series.history.target.slice(last, last)};
  const TimedTable timed(test, layout, target);
  if (const TimeIndex first = timed.first_index(grid); !layout.time.empty() && first <= last) {
    throw InputError(
        "data.test_path: {} begins at {}, but the training rows go on until {}. A series is tested on "
        "what comes after them.",
        test.path.string(), grid.text_of(first), grid.text_of(last));
  }
  series.history = timed.continuing(std::move(series.history), layout, series.notes, series.warnings);
}

std::string series_note(const Series& series) {
  const SeriesLayout& layout = *series.forms.front().series;
  const History& history = series.history;
  std::string note = fmt::format("'{}' is a series of {} values", series.forms.front().target, history.target.size());
  if (!layout.block.empty())
    note +=
        fmt::format(" ({} in each row, '{}' to '{}')", layout.block.size(), layout.block.front(), layout.block.back());
  note += layout.time.empty() ? " in the file's order"
                              : fmt::format(", {} apart, from {} to {}", layout.spacing.text(),
                                            history.grid.text_of(history.target.indices.front()),
                                            history.grid.text_of(history.target.indices.back()));
  if (const OpeningHours& hours = layout.spacing.hours; hours.ever_closes()) {
    note += fmt::format(". It has {} a day on {} a week, and other times are not forecast",
                        counted(hours.steps.size(), "value"), counted(hours.weekdays.size(), "day"));
  }
  if (layout.is_soft_sensor) return note + ". It is estimated from the other columns, without its own past.";
  return note + (layout.season > 1 ? fmt::format(". Its season is {} steps.", layout.season)
                                   : ". It shows no season, so the seasonal-naive forecast is the naive one; "
                                     "series.season sets one.");
}

}  // namespace

bool is_series(const Tables& tables, const DatasetSpec& spec) {
  if (spec.series || !find_block(tables.main, spec).empty()) return true;
  const std::vector<const Column*> dates = date_columns(tables.main);
  const auto is_time = [&](const ColumnRef& predictor) {
    return !predictor.named &&
           (predictor.column->type == ColumnType::time || std::ranges::count(dates, predictor.column) > 0);
  };
  const auto adds_nothing = [&](const ColumnRef& predictor) {
    return is_time(predictor) || (!dates.empty() && is_unusable(tables.main, predictor));
  };
  return spec.data.ordered != false && std::ranges::all_of(predictor_columns(tables.main, spec), adds_nothing);
}

Series prepare_series(const Tables& tables, const DatasetSpec& spec, const std::string& target) {
  require_series_options(spec);
  const SeriesOptions options = spec.series.value_or(SeriesOptions{});
  SeriesLayout layout{.time = time_features(tables.main, options),
                      .block = find_block(tables.main, spec),
                      .is_soft_sensor = options.is_soft_sensor()};
  TimedTable timed(tables.main, layout, target);
  if (std::ranges::count(layout.time, timed.target().name, &Feature::name) > 0) {
    throw InputError("series.time names '{}', which is the target. Name another column.", target);
  }
  const double fraction = tables.test ? 0 : spec.data.test_fraction;
  const Indices train_rows = split_at_end(timed.observed(), {}, timed.times(), fraction).train;
  require_varying_target(picked(timed.target().values, train_rows), tables.main, target);

  Series series{.notes = tables.notes()};
  // A soft sensor's inputs may be measured far more often than its target.
  const Indices spaced_rows =
      layout.is_soft_sensor ? Indices(timed.order().begin(), std::ranges::find(timed.order(), train_rows.back()) + 1)
                            : train_rows;
  if (!layout.time.empty())
    layout.spacing = usual_spacing(picked(timed.times(), spaced_rows), timed.is_dated(), timed.zone());
  timed.leave_out_closed(layout.spacing);
  layout.covariates = screen_covariates(timed, layout, spec, spaced_rows, series.notes);
  series.history = timed.history(layout, series.notes, series.warnings);
  series.train_count =
      series.history.target.count_until(series.history.grid.index_of(timed.times()[train_rows.back()]));
  if (tables.test) append_test_file(series, *tables.test, layout, target);

  for (SeriesLayout& form : plan_forms(std::move(layout), options, series.history, series.train_count)) {
    // Leave-one-out would leak if another sample had the same target value.
    if (spec.validation.method == ValidationMethod::loo) form.origins_per_target = 1;
    Schema& schema =
        series.forms.emplace_back(Schema{.target = timed.target().name, .read = tables.main.new_data_options});
    for (const Input& input : form.inputs) schema.features.push_back(feature_of(input, form, schema.target));
    schema.series = std::make_shared<const SeriesLayout>(std::move(form));
  }
  series.notes.push_back(series_note(series));
  return series;
}

}  // namespace flockfit::data
