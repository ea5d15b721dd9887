#include "io/prepare/prepare_series.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/series/inputs.hpp"
#include "data/series/sampling.hpp"
#include "data/test_split.hpp"
#include "io/prepare/block.hpp"
#include "io/prepare/row_times.hpp"
#include "io/prepare/screening.hpp"
#include "io/prepare/timed_table.hpp"

namespace flockfit::data {
namespace {

void require_series_options(const Recipe& recipe) {
  if (recipe.data.ordered == false)
    throw InputError("data.ordered is false, but a series is in time order. Leave it out.");
  if (!recipe.validation.group.empty()) {
    throw InputError(
        "validation.group does not apply to a series, which is split by time. Leave it out, and give each "
        "group's series a file of its own.");
  }
}

std::vector<Feature> time_features(const Table& table, const SeriesOptions& options) {
  std::vector<const Column*> columns = date_columns(table);
  if (!options.time.empty()) columns.clear();
  for (const Offer& listed : listed_columns(table, options.time, "series.time")) columns.push_back(listed.column);
  std::vector<Feature> parts;
  parts.reserve(columns.size());
  for (const Column* column : columns)
    parts.push_back({.name = column->name, .is_time = column->type == ColumnType::time});
  return parts;
}

// pandas saves its index under an empty heading. It has gaps after a filter, and starts again after a concatenation.
bool is_pandas_index(const Table& table, const Offer& offer) {
  const Column& column = *offer.column;
  return !offer.named && table.has_header && column.type == ColumnType::number &&
         (column.name == "column_1" || column.name.starts_with("Unnamed: 0")) &&
         std::ranges::all_of(column.values, [](double cell) { return cell == std::floor(cell); });
}

// Counters, constant columns and free text leave a dated table nothing but the target's own past.
bool is_of_no_use(const Table& table, const Offer& offer) {
  Notes unheard;
  return is_pandas_index(table, offer) ||
         (!offer.named && screen_features({offer}, positions(0, table.rows()), Use::beside_lags, unheard).empty());
}

// A block's other columns describe a whole day, as its total does, and so would tell the morning of the evening.
std::vector<Offer> covariate_offers(const TimedTable& timed, const SeriesLayout& layout, const Recipe& recipe,
                                    const std::vector<Offer>& known) {
  std::vector<Offer> offers = layout.block.empty() ? offered_columns(timed.table(), recipe) : std::vector<Offer>{};
  std::erase_if(offers, [&](const Offer& offer) {
    return std::ranges::count(known, offer.column, &Offer::column) > 0 ||
           std::ranges::count(layout.time, offer.column->name, &Feature::name) > 0 ||
           (!offer.named && offer.column->type == ColumnType::time);
  });
  for (const Offer& offer : known) {
    if (offer.column == &timed.target()) {
      throw InputError("series.known names '{}', which is the target. Leave it out.", offer.column->name);
    }
    offers.push_back({offer.column, true});
  }
  return offers;
}

std::vector<Covariate> screen_covariates(const TimedTable& timed, const SeriesLayout& layout, const Recipe& recipe,
                                         const Indices& rows, Notes& notes) {
  const std::vector<Offer> known =
      recipe.series ? listed_columns(timed.table(), recipe.series->known, "series.known") : std::vector<Offer>{};
  std::vector<Offer> offers = covariate_offers(timed, layout, recipe, known);
  if (std::erase_if(offers, [&](const Offer& offer) { return is_pandas_index(timed.table(), offer); }) > 0) {
    notes.emplace_back("Left out the row index, which has no name. To use it, name it in data.features.");
  }
  std::vector<Covariate> covariates;
  for (Feature& feature : screen_features(offers, rows, Use::beside_lags, notes)) {
    const bool is_known =
        std::ranges::any_of(known, [&](const Offer& offer) { return offer.column->name == feature.name; });
    covariates.push_back({std::move(feature), is_known});
  }
  return covariates;
}

void append_test_file(Series& series, const Table& test, SeriesLayout layout, const std::string& target) {
  const TimeGrid& grid = series.history.grid;
  const Slot last = series.history.target.slots.back();
  layout.recent = {grid, series.history.target.covering(last, last)};
  const TimedTable timed(test, layout, target);
  if (const Slot first = timed.first_slot(grid); !layout.time.empty() && first <= last) {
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
                                            history.grid.text_of(history.target.slots.front()),
                                            history.grid.text_of(history.target.slots.back()));
  if (const OpeningHours& hours = layout.spacing.hours; hours.ever_closes()) {
    note += fmt::format(". It has {} a day on {} a week, and other times are not forecast",
                        counted(hours.steps.size(), "value"), counted(hours.weekdays.size(), "day"));
  }
  return note + (layout.season > 1 ? fmt::format(". Its season is {} steps.", layout.season)
                                   : ". It shows no season, so the seasonal-naive forecast is the naive one; "
                                     "series.season sets one.");
}

}  // namespace

bool is_series(const Tables& tables, const Recipe& recipe) {
  if (recipe.series || !find_block(tables.main, recipe).empty()) return true;
  const std::vector<const Column*> dates = date_columns(tables.main);
  const auto is_time = [&](const Offer& offer) {
    return !offer.named && (offer.column->type == ColumnType::time || std::ranges::count(dates, offer.column) > 0);
  };
  const auto adds_nothing = [&](const Offer& offer) {
    return is_time(offer) || (!dates.empty() && is_of_no_use(tables.main, offer));
  };
  return recipe.data.ordered != false && std::ranges::all_of(offered_columns(tables.main, recipe), adds_nothing);
}

Series prepare_series(const Tables& tables, const Recipe& recipe, const std::string& target) {
  require_series_options(recipe);
  const SeriesOptions options = recipe.series.value_or(SeriesOptions{});
  SeriesLayout layout{.time = time_features(tables.main, options), .block = find_block(tables.main, recipe)};
  TimedTable timed(tables.main, layout, target);
  if (std::ranges::count(layout.time, timed.target().name, &Feature::name) > 0) {
    throw InputError("series.time names '{}', which is the target. Name another column.", target);
  }
  const double fraction = tables.test ? 0 : recipe.data.test_fraction;
  const Indices train_rows = split_at_end(timed.observed(), {}, timed.times(), fraction).train;
  require_varying_target(picked(timed.target().values, train_rows), tables.main, target);

  Series series{.notes = tables.notes()};
  if (!layout.time.empty())
    layout.spacing = usual_spacing(picked(timed.times(), train_rows), timed.is_dated(), timed.zone());
  timed.leave_out_closed(layout.spacing);
  layout.covariates = screen_covariates(timed, layout, recipe, train_rows, series.notes);
  series.history = timed.history(layout, series.notes, series.warnings);
  series.train_count = series.history.target.count_until(series.history.grid.slot_of(timed.times()[train_rows.back()]));
  if (tables.test) append_test_file(series, *tables.test, layout, target);

  for (SeriesLayout& form : plan_forms(std::move(layout), options, series.history, series.train_count)) {
    // Leaving a sample out proves nothing while another one has its target.
    if (recipe.validation.method == ValidationMethod::loo) form.origins_per_target = 1;
    Schema& schema =
        series.forms.emplace_back(Schema{.target = timed.target().name, .read = tables.main.new_data_options});
    for (const Input& input : form.inputs) schema.features.push_back(feature_of(input, form, schema.target));
    schema.series = std::make_shared<const SeriesLayout>(std::move(form));
  }
  series.notes.push_back(series_note(series));
  return series;
}

}  // namespace flockfit::data
