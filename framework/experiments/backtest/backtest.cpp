#include "experiments/backtest/backtest.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "data/series/series.hpp"
#include "data/times.hpp"
#include "experiments/backtest/period.hpp"
#include "model/memory.hpp"
#include "model/ridge.hpp"
#include "tune/baselines.hpp"

namespace flockfit::experiments {
namespace {

// The cost of sliding by one row grows with the square of the window.
constexpr std::size_t widest_default_window = 2000;

std::size_t backtest_window(const FitSpec& spec, const data::Series& series, Notes& notes) {
  const data::SeriesLayout& layout = *series.forms.front().series;
  const std::size_t window = layout.window > 0 ? layout.window : std::min(series.train_count, widest_default_window);
  if (layout.window == 0 && window < series.train_count) {
    notes.push_back(fmt::format("The window holds the last {}; series.window sets it.", counted(window, "row")));
  }
  if (layout.window > 0 && window <= 2 * layout.horizon + spec.validation.folds) {
    throw InputError(
        "series.window is {}, too few rows for validation with its gap. Give more than {}: twice the horizon, and one "
        "for each fold.",
        window, 2 * layout.horizon + spec.validation.folds);
  }
  return window;
}

/// Throws InputError if the series has no hours.
std::string daily_note(const data::Series& series, double hour) {
  const data::Spacing& spacing = series.history.grid.spacing;
  if (!spacing.is_dated() || spacing.seconds() >= data::seconds_per_day) {
    throw InputError("series.origin_hour needs dated values that are less than a day apart. Leave it out.");
  }
  const long minutes = std::lround(hour * 60);
  return fmt::format("Forecasts are made once a day, from the values up to {:02}:{:02}.", minutes / 60, minutes % 60);
}

/// How many windows fit in the memory budget at once. Throws InputError if none does.
std::size_t windows_in_memory(const FitSpec& spec, const data::Series& series, std::size_t window) {
  const std::size_t samples =
      std::min(window, series.history.target.size()) * series.forms.front().series->origins_per_target;
  const double bytes = 2 * model::triangle_bytes(samples);
  model::require_memory(spec.model, bytes, "Sliding series.window", samples);
  return model::jobs_in_memory(spec.model, bytes);
}

/// Each once, and how many forecasts lack an interval.
void add_warnings(const std::deque<Period>& periods, BacktestResult& result) {
  for (const Period& period : periods) {
    for (const std::string& warning : period.warnings()) {
      if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
    }
  }
  if (const auto lacking = result.bounded.lower.array().isNaN().count(); lacking > 0) {
    result.warnings.push_back(
        fmt::format("{} of the {} have no interval, since their windows gave too few errors. Raise series.window.",
                    lacking, counted(result.forecasts.size(), "forecast")));
  }
}

/// The model goes on learning through the test period, so a fair baseline must too. Each piece of the period gets a fit
/// to all values up to its first origin.
Vector ridge_forecasts(const data::Dataset& dataset, std::span<const data::ForecastCase> cases, std::uint64_t seed) {
  constexpr std::size_t most_fits = 8;
  const data::History& history = dataset.series->history;
  const std::size_t known = history.target.count_until(cases.back().origin);
  const data::Samples all =
      data::samples_of(dataset.schema, history, data::training_cases(*dataset.schema.series, history, 0, known));
  Vector predicted(cases.size());
  parallel_blocks(cases.size(), (cases.size() + most_fits - 1) / most_fits, [&](std::size_t first, std::size_t count) {
    const data::Samples test = data::samples_of(dataset.schema, history, cases.subspan(first, count));
    const auto rows = std::ranges::upper_bound(all.times, test.origins.front()) - all.times.begin();
    const data::Samples train{.x = all.x.topRows(rows), .y = all.y.topRows(rows)};
    predicted.segment(first, count) = model::ridge_predictions(train, test.x, seed) + test.offset;
  });
  return predicted;
}

void measure_forecasts(const data::Dataset& dataset, const Forecasts& all, std::uint64_t seed, BacktestResult& result) {
  const data::Series& series = *dataset.series;
  const data::SeriesLayout& layout = *series.forms.front().series;
  const auto count = std::ssize(all.cases);
  result.forecasts = data::samples_of(series.forms.front().with_features({}), series.history, all.cases);
  result.bounded = {Vector::Map(all.predicted.data(), count), Vector::Map(all.lower.data(), count),
                    Vector::Map(all.upper.data(), count)};
  result.test_rows = result.forecasts.target_count();

  const Vector actual = result.forecasts.actual();
  result.test = model::measure(actual, result.bounded.predicted);
  result.coverage = result.bounded.coverage(actual);
  std::vector<Indices> of_step(layout.horizon);
  for (std::size_t place = 0; place < all.cases.size(); ++place) of_step[all.cases[place].step - 1].push_back(place);
  for (const Indices& places : of_step)
    result.by_step.push_back(model::measure(actual(places), result.bounded.predicted(places)));

  result.baselines =
      tune::naive_baselines(dataset.train, result.forecasts, data::naive_forecasts(layout, series.history, all.cases));
  result.baselines.push_back(
      {tune::Baseline::Kind::ridge, model::measure(actual, ridge_forecasts(dataset, all.cases, seed))});
}

const data::Series& tested_series(const data::Dataset& dataset) {
  if (dataset.series == nullptr) {
    throw InputError("`backtest` needs a series. Add a [series] table to the pipeline, or use `flockfit run`.");
  }
  if (dataset.series->train_count == dataset.series->history.target.size()) {
    throw InputError("data.test_fraction is 0, which leaves `backtest` no test period. Raise it.");
  }
  return *dataset.series;
}

}  // namespace

std::optional<BacktestResult> backtest(const tune::FitPlan& plan, const data::SeriesOptions& options,
                                       const search::Context& context) {
  const data::Series& series = tested_series(plan.dataset());
  const std::size_t end = series.history.target.size();
  BacktestResult result{.rows = end,
                        .train_rows = series.train_count,
                        .level = model::usual_level,
                        .notes = series.notes,
                        .warnings = plan.dataset().warnings};
  result.window = backtest_window(plan.spec, series, result.notes);
  if (options.origin_hour) result.notes.push_back(daily_note(series, *options.origin_hour));
  const std::size_t at_once = windows_in_memory(plan.spec, series, result.window);
  const std::size_t length = options.retune_every == 0 ? end : std::min(options.retune_every, end);
  const std::size_t count = (end - series.train_count + length - 1) / length;
  context.expect(count * plan.spec.search.repeats * plan.spec.search.limits.evaluations);

  std::deque<Period> periods;
  for (std::size_t first = series.train_count; first < end; first += length) {
    const search::Context own = context.part(fmt::format("window {}", periods.size()));
    if (periods.emplace_back(plan, own, first, std::min(first + length, end), result.window, options.origin_hour)
            .was_interrupted())
      return {};
  }
  context.announce("Sliding the window");
  std::vector<Forecasts> of_periods(count);
  parallel_for_at_most(count, at_once, [&](std::size_t k) {
    if (!stop_requested()) of_periods[k] = periods[k].forecast(at_once / std::min(count, at_once));
  });
  if (stop_requested()) return {};

  Forecasts all;
  for (std::size_t k = 0; k < count; ++k) {
    all.append(std::move(of_periods[k]));
    result.retunings.push_back(periods[k].retuning());
  }
  if (all.cases.empty()) {
    throw InputError(
        "{}", options.origin_hour
                  ? "The test period has no origin at series.origin_hour with its lags. Raise data.test_fraction."
                  : "The test period's gaps leave no origin with its lags. Use fewer series.lags.");
  }
  measure_forecasts(plan.dataset(), all, plan.spec.seed, result);
  result.model = std::move(*all.last_model);
  add_warnings(periods, result);
  if (!result.model.lift_floor) append(result.warnings, model::warn_of_bounds(result.model, result.forecasts.actual()));
  return result;
}

}  // namespace flockfit::experiments
