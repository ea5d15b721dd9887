#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/text.hpp"
#include "data/samples.hpp"
#include "data/series/layout.hpp"
#include "data/times.hpp"
#include "report/charts/result_charts.hpp"

namespace flockfit::report {
namespace {

constexpr std::size_t most_points = 2000;
constexpr std::size_t worst_points = 50;

struct Predictions {
  /// What the rows are, such as "Test rows".
  std::string name;
  Vector actual;
  Vector predicted;
};

Predictions test_predictions(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  return {dataset.schema.is_series() ? "Test forecasts" : "Test rows", dataset.test.actual(), result.test_predicted};
}

Predictions test_predictions(const BacktestResult& result) {
  return {"Forecasts", result.forecasts.actual(), result.bounded.predicted};
}

/// All rows if they are few. Otherwise an evenly spaced sample, plus the largest errors, which it could miss.
Indices drawn_rows(const Predictions& predictions) {
  const auto count = static_cast<std::size_t>(predictions.actual.size());
  Indices rows = evenly_spaced(count, most_points);
  if (rows.size() == count) return rows;
  const Vector sizes = (predictions.actual - predictions.predicted).array().abs().unaryExpr([](double size) {
    return std::isnan(size) ? 0 : size;
  });
  Indices worst = data::positions(0, count);
  std::ranges::partial_sort(worst, worst.begin() + worst_points, std::greater{},
                            [&](std::size_t row) { return sizes[row]; });
  rows.insert(rows.end(), worst.begin(), worst.begin() + worst_points);
  std::ranges::sort(rows);
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  return rows;
}

Trace dots(const std::string& name, int colour, const Vector& x, const Vector& y, const Indices& rows) {
  Trace trace{name, Style::points, colour};
  for (const std::size_t row : rows) trace.add(x[row], y[row]);
  return trace;
}

std::string sampling_remark(std::size_t rows) {
  if (rows <= most_points) return "";
  return fmt::format(" Shown are {}, evenly spaced, and the {} largest errors.", counted(most_points, "row"),
                     worst_points);
}

Chart agreement_chart(const std::string& target, const Predictions& main, const Indices& rows,
                      const Predictions& background) {
  Chart chart{.title = "Predicted against actual",
              .caption = "A perfect prediction lies on the dashed line." +
                         sampling_remark(std::max(main.actual.size(), background.actual.size())),
              .x = {"Actual " + target},
              .y = {"Predicted " + target},
              .traces = {dots(main.name, 0, main.actual, main.predicted, rows)}};
  double low = main.actual.minCoeff();
  double high = main.actual.maxCoeff();
  if (background.actual.size() > 0) {
    chart.traces.push_back(
        dots(background.name, grey, background.actual, background.predicted, drawn_rows(background)));
    low = std::min(low, background.actual.minCoeff());
    high = std::max(high, background.actual.maxCoeff());
  }
  chart.traces.push_back({"", Style::guide, grey, {low, high}, {low, high}});
  return chart;
}

Chart residual_chart(const std::string& target, const Predictions& main, const Indices& rows) {
  return {.title = "Residuals",
          .caption = main.name + ". A curve or a funnel here is a pattern that the model has missed." +
                     sampling_remark(main.actual.size()),
          .x = {"Predicted " + target},
          .y = {"Actual − predicted"},
          .traces = {dots(main.name, 0, main.predicted, main.actual - main.predicted, rows),
                     {"", Style::guide, grey, {main.predicted.minCoeff(), main.predicted.maxCoeff()}, {0, 0}}}};
}

Chart histogram_chart(const Predictions& main) {
  std::vector<double> residuals(main.actual.size());
  std::ranges::transform(main.actual, main.predicted, residuals.begin(), std::minus{});
  std::erase_if(residuals, [](double residual) { return !std::isfinite(residual); });
  if (residuals.empty()) return {};
  const auto ends = std::ranges::minmax(residuals);
  const double bins = std::clamp(std::round(2 * std::cbrt(residuals.size())) + 3, 5.0, 60.0);
  const double width = (ends.max - ends.min) / bins;
  if (!std::isnormal(width)) return {};
  Trace counts{main.name, Style::columns};
  for (int bin = 0; bin < static_cast<int>(bins); ++bin) counts.add(ends.min + (bin + 0.5) * width, 0);
  for (const double residual : residuals) {
    ++counts.y[static_cast<std::size_t>(std::min((residual - ends.min) / width, bins - 1))];
  }
  return {.title = "Distribution of residuals",
          .caption = fmt::format("{}, all {}.", main.name, fmt::group_digits(residuals.size())),
          .x = {"Actual − predicted", AxisKind::linear, ends.min, ends.max},
          .y = {"Rows", AxisKind::whole},
          .traces = {counts}};
}

/// `background` may be empty. Its rows are drawn in grey behind the others, on the first chart only.
std::vector<Chart> prediction_charts(const std::string& target, const Predictions& main,
                                     const Predictions& background) {
  if (main.actual.size() == 0) return {};
  const Indices rows = drawn_rows(main);
  return {agreement_chart(target, main, rows, background), residual_chart(target, main, rows), histogram_chart(main)};
}

/// Forecasts from nearby origins overlap. This picks whole forecasts that do not, so that each time is drawn once.
Indices consecutive_forecasts(const data::Samples& samples) {
  Indices rows = data::positions(0, samples.size());
  if (samples.origins.empty()) return rows;
  std::ranges::sort(rows, {}, [&](std::size_t row) { return std::pair(samples.origins[row], samples.times[row]); });
  Indices chosen;
  for (const std::size_t row : rows) {
    if (chosen.empty() || samples.origins[row] == samples.origins[chosen.back()] ||
        samples.origins[row] >= samples.times[chosen.back()]) {
      chosen.push_back(row);
    }
  }
  return chosen;
}

/// Cuts a long timeline into weeks, or into stretches of 168 points, and opens it on the one with the median error.
/// Returns a sentence for the caption.
std::string open_on_typical_stretch(Chart& chart) {
  constexpr double week = 7 * data::seconds_per_day;
  constexpr std::size_t usual_points = 168;
  const Trace& forecast = chart.traces[0];
  const std::vector<double>& times = forecast.x;
  const std::size_t in_week = std::ranges::lower_bound(times, times.front() + week) - times.begin();
  const bool by_week =
      chart.x.kind == AxisKind::dates && in_week >= 28 && in_week <= std::min(4 * usual_points, times.size() / 2);
  const std::size_t length = by_week ? in_week : usual_points;
  std::vector<std::pair<double, std::size_t>> stretches;
  for (std::size_t first = 0; first + length <= times.size(); first += length) {
    double error = 0;
    for (std::size_t k = first; k < first + length; ++k)
      error += std::fmax(std::abs(forecast.y[k] - chart.traces[1].y[k]), 0);
    stretches.emplace_back(error, first);
  }
  std::ranges::sort(stretches);
  const std::size_t first = stretches[stretches.size() / 2].second;
  chart.x.low = times[first];
  chart.x.high = times[first + length - 1];
  return fmt::format(" The chart opens on a {} whose error is typical.", by_week ? "week" : "stretch");
}

Chart timeline_chart(const data::Schema& schema, const data::Samples& samples, const Predictions& predictions,
                     const model::Bounded& intervals) {
  constexpr std::size_t most_times = 5000;
  constexpr std::size_t most_unzoomed = 400;
  if (samples.size() == 0) return {};
  const bool series = schema.is_series();
  const Indices rows = consecutive_forecasts(samples);
  Trace actual{"Actual", Style::line, grey};
  Trace forecast{series ? "Forecast" : "Predicted", Style::band};
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::size_t row = rows[index];
    if (index + most_times < rows.size()) continue;
    const double time = series ? samples.times[row] : static_cast<double>(row + 1);
    actual.add(time, predictions.actual[row]);
    forecast.add(time, predictions.predicted[row]);
    forecast.more["lower"].push_back(intervals.lower[row]);
    forecast.more["upper"].push_back(intervals.upper[row]);
  }
  Notes caption{predictions.name + "."};
  if (rows.size() < samples.size())
    caption.emplace_back("Each forecast runs to its horizon, and then the next begins.");
  if (const double coverage = intervals.coverage(predictions.actual); std::isfinite(coverage)) {
    caption.push_back(fmt::format("The band is the {} interval, which holds {} of the values{}.",
                                  percent(model::usual_level), percent(coverage),
                                  rows.size() < samples.size() ? " over all forecasts, drawn or not" : ""));
  }
  if (rows.size() > most_times) caption.push_back(fmt::format("Shown are the last {}.", counted(most_times, "time")));
  const bool dated = series && schema.series->spacing.is_dated();
  const AxisKind kind = dated ? AxisKind::dates : series ? AxisKind::linear : AxisKind::whole;
  Chart chart{.title = forecast.name + " over time",
              .caption = join(caption, " "),
              .x = {series ? "Time" : "Test row, in time order", kind, actual.x.front(), actual.x.back()},
              .y = {schema.target},
              .traces = {forecast, actual},
              .wide = true,
              .zooms = true};
  if (actual.x.size() > most_unzoomed) chart.caption += open_on_typical_stretch(chart);
  return chart;
}

Chart step_chart(const Predictions& predictions, const Indices& steps) {
  const std::size_t horizon = steps.empty() ? 0 : std::ranges::max(steps);
  if (horizon < 2) return {};
  std::vector<double> squares(horizon);
  std::vector<double> counts(horizon);
  for (std::size_t row = 0; row < steps.size(); ++row) {
    squares[steps[row] - 1] += std::pow(predictions.actual[row] - predictions.predicted[row], 2);
    ++counts[steps[row] - 1];
  }
  Trace errors{"RMSE", Style::path};
  for (std::size_t step = 0; step < horizon; ++step) {
    errors.add(static_cast<double>(step + 1), std::sqrt(squares[step] / counts[step]));
  }
  return {.title = "Error by step",
          .caption = predictions.name + ", by how far ahead each was forecast.",
          .x = {"Steps ahead", AxisKind::whole},
          .y = {"RMSE", AxisKind::linear, 0},
          .traces = {errors}};
}

}  // namespace

std::vector<Chart> error_charts(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  if (dataset.train.has_classes()) return {};
  const Predictions train{dataset.schema.is_series() ? "Training forecasts" : "Training rows", dataset.train.actual(),
                          result.train_predicted};
  if (dataset.test.size() == 0) return prediction_charts(dataset.schema.target, train, {});
  return prediction_charts(dataset.schema.target, test_predictions(result), train);
}

std::vector<Chart> error_charts(const BacktestResult& result) {
  return prediction_charts(result.model.schema.target, test_predictions(result), {});
}

std::vector<Chart> forecast_charts(const FitResult& result) {
  if (!result.dataset->ordered || result.dataset->train.has_classes()) return {};
  const data::Samples& test = result.dataset->test;
  const Predictions predictions = test_predictions(result);
  return {timeline_chart(result.dataset->schema, test, predictions, result.test_intervals),
          step_chart(predictions, test.steps)};
}

std::vector<Chart> forecast_charts(const BacktestResult& result) {
  constexpr std::size_t most_marks = 30;
  const Predictions predictions = test_predictions(result);
  Chart timeline = timeline_chart(result.model.schema, result.forecasts, predictions, result.bounded);
  for (std::size_t index = 1; index < result.retunings.size() && result.retunings.size() <= most_marks; ++index) {
    timeline.marks.push_back({"new search", result.retunings[index].origin});
  }
  return {timeline, step_chart(predictions, result.forecasts.steps)};
}

}  // namespace flockfit::report
