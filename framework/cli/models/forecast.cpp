#include <limits>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/models/saved_model.hpp"
#include "data/series/series.hpp"
#include "io/pipeline/reader.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/timed_table.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/read_table.hpp"
#include "model/extrapolation.hpp"
#include "model/series/error_track.hpp"
#include "model/series/forecaster.hpp"

namespace flockfit::cli {
namespace {

// If the file begins right after the training rows, the model's last values supply its first lags.
data::History history_in(const data::TimedTable& timed, const data::SeriesLayout& layout, Notes& notes,
                         Notes& warnings) {
  const data::History& recent = layout.recent;
  const bool follows_on = !layout.time.empty() && timed.first_index(recent.grid) == recent.target.indices.back() + 1;
  return follows_on ? timed.continuing(recent, layout, notes, warnings) : timed.history(layout, notes, warnings);
}

model::Bounded forecast_one_step(const model::Model& model, const data::History& history,
                                 const std::vector<data::ForecastCase>& cases, std::optional<double> level) {
  const data::Samples samples = data::samples_of(model.schema, history, cases);
  const Vector predicted = model.predict(samples.x, samples.offset);
  if (!level || cases.empty()) return {predicted};
  return model::ErrorTrack::through(model, history, cases.front().origin)
      .with_intervals(samples, predicted, model.error_scales(samples.x, predicted), *level);
}

model::Bounded forecast_ahead(const model::Forecaster& forecaster, std::optional<double> level) {
  return level ? forecaster.with_intervals(*level) : model::Bounded{forecaster.predicted()};
}

void copy_rows(const model::Bounded& from, const Indices& sources, model::Bounded& to, const Indices& rows) {
  for (const auto column : {&model::Bounded::predicted, &model::Bounded::lower, &model::Bounded::upper}) {
    if ((from.*column).size() > 0) (to.*column)(rows) = (from.*column)(sources);
  }
}

}  // namespace

int forecast_command(const Invocation& invocation) {
  model::Model model = load_model(invocation);
  model.schema.read = pipeline::with_settings(model.schema.read, invocation.all("set"));
  const std::filesystem::path history = invocation.operands[1];
  const std::optional<std::size_t> steps = invocation.count("steps");
  if (!model.schema.is_series()) {
    throw InputError("This model is not of a series. Use `flockfit predict`, or train one with a [series] table.");
  }
  if (steps == 0) throw InputError("--steps is 0. Give the number of steps to forecast, at least 1.");
  const std::optional<double> level = interval_level(invocation, model);
  const data::SeriesLayout& layout = *model.schema.series;
  const data::Table table = data::read_table(history, model.schema.read, model.schema.known_columns());
  Outcome outcome{.notes = table.notes};
  const data::History past = history_in({table, layout, model.schema.target}, layout, outcome.notes, outcome.warnings);
  const model::Forecaster forecaster(model, past, steps.value_or(layout.horizon), history.string());
  append(outcome.warnings, forecaster.warnings());
  const data::ForecastCase first{forecaster.origin()};
  append(outcome.warnings,
         model::ExtrapolationWatch(model).look_at(data::samples_of(model.schema, past, {&first, 1}).x));

  const auto [predicted, lower, upper] = forecast_ahead(forecaster, level);
  data::CsvWriter csv;
  level ? csv.row("time", "predicted", "lower", "upper") : csv.row("time", "predicted");
  for (Eigen::Index step = 0; step < predicted.size(); ++step) {
    csv.cell(past.grid.text_of(forecaster.origin() + step + 1)).cell(predicted[step]);
    if (level) csv.cell(lower[step]).cell(upper[step]);
    csv.end_row();
  }
  outcome.text = csv.text();
  print_outcome(invocation, outcome);
  return 0;
}

RowForecasts forecast_rows(const model::Model& model, const std::filesystem::path& path, std::optional<double> level) {
  const data::SeriesLayout& layout = *model.schema.series;
  const data::Table table = data::read_table(path, model.schema.read, model.schema.known_columns());
  const data::TimedTable timed(table, layout, model.schema.target);
  const auto count = std::ssize(timed.times());
  const Vector unknown = Vector::Constant(count, data::no_value);
  RowForecasts forecasts{{unknown, unknown, unknown}, table.notes};
  const data::History history = history_in(timed, layout, forecasts.warnings, forecasts.warnings);
  data::EmptyColumnWatch empty_columns(model.schema);
  empty_columns.look_at(table);
  append(forecasts.warnings, empty_columns.warnings());
  // A soft sensor needs no earlier target, so no row of it lies in the future.
  const data::TimeIndex last =
      layout.is_soft_sensor ? std::numeric_limits<data::TimeIndex>::max() : history.target.indices.back();

  Indices rows;
  std::vector<data::ForecastCase> cases;
  Indices future_rows;
  const auto index_of = [&](std::size_t row) { return history.grid.index_of(timed.times()[row]); };
  for (const std::size_t row : timed.order()) {
    if (index_of(row) > last) {
      future_rows.push_back(row);
    } else if (data::is_usable_origin(layout, history, index_of(row) - 1)) {
      rows.push_back(row);
      cases.push_back({index_of(row) - 1});
    }
  }
  copy_rows(forecast_one_step(model, history, cases, level), data::positions(0, rows.size()), forecasts.rows, rows);
  if (!future_rows.empty()) {
    const model::Forecaster forecaster(model, history, index_of(future_rows.back()) - last, path.string());
    Indices steps = future_rows;
    for (std::size_t& step : steps) step = index_of(step) - last - 1;
    copy_rows(forecast_ahead(forecaster, level), steps, forecasts.rows, future_rows);
  }
  if (const std::size_t without = count - rows.size() - future_rows.size(); without > 0) {
    forecasts.warnings.push_back(
        fmt::format("NaN stands for {} without a regular time, or without the earlier values that the lags need.",
                    counted(without, "row")));
  }
  return forecasts;
}

}  // namespace flockfit::cli
