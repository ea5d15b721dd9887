#include "report/page/error_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "data/samples.hpp"
#include "data/series/layout.hpp"

namespace flockfit::report {
namespace {

constexpr std::size_t most_points = 2000;
constexpr std::size_t worst_points = 50;

/// All rows if they are few. Otherwise evenly spaced ones, and the worst errors, which a sample would hide.
Indices drawn_rows(const Outcomes& outcomes) {
  const auto count = static_cast<std::size_t>(outcomes.actual.size());
  Indices rows = evenly_spaced(count, most_points);
  if (rows.size() == count) return rows;
  const Vector sizes = (outcomes.actual - outcomes.predicted).array().abs().unaryExpr([](double size) {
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

Chart agreement_chart(const std::string& target, const Outcomes& main, const Indices& rows, const Outcomes& behind) {
  Chart chart{.title = "Predicted against actual",
              .caption = "A perfect prediction lies on the dashed line." +
                         sampling_remark(std::max(main.actual.size(), behind.actual.size())),
              .x = {"Actual " + target},
              .y = {"Predicted " + target},
              .traces = {dots(main.name, 0, main.actual, main.predicted, rows)}};
  double low = main.actual.minCoeff();
  double high = main.actual.maxCoeff();
  if (behind.actual.size() > 0) {
    chart.traces.push_back(dots(behind.name, grey, behind.actual, behind.predicted, drawn_rows(behind)));
    low = std::min(low, behind.actual.minCoeff());
    high = std::max(high, behind.actual.maxCoeff());
  }
  chart.traces.push_back({"", Style::guide, grey, {low, high}, {low, high}});
  return chart;
}

Chart residual_chart(const std::string& target, const Outcomes& main, const Indices& rows) {
  return {.title = "Residuals",
          .caption = main.name + ". A curve or a funnel here is a pattern that the model has missed." +
                     sampling_remark(main.actual.size()),
          .x = {"Predicted " + target},
          .y = {"Actual − predicted"},
          .traces = {dots(main.name, 0, main.predicted, main.actual - main.predicted, rows),
                     {"", Style::guide, grey, {main.predicted.minCoeff(), main.predicted.maxCoeff()}, {0, 0}}}};
}

Chart histogram_chart(const Outcomes& main) {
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

/// Whole forecasts that follow one another, so that each time appears once.
Indices consecutive_forecasts(const Timeline& timeline) {
  Indices rows = data::positions(0, timeline.times.size());
  if (timeline.origins.empty()) return rows;
  std::ranges::sort(rows, {}, [&](std::size_t row) { return std::pair(timeline.origins[row], timeline.times[row]); });
  Indices chosen;
  for (const std::size_t row : rows) {
    if (chosen.empty() || timeline.origins[row] == timeline.origins[chosen.back()] ||
        timeline.origins[row] >= timeline.times[chosen.back()]) {
      chosen.push_back(row);
    }
  }
  return chosen;
}

Chart timeline_chart(const std::string& target, const Outcomes& outcomes, const Timeline& timeline) {
  constexpr std::size_t most_times = 5000;
  const Indices rows = consecutive_forecasts(timeline);
  Trace actual{"Actual", Style::line, grey};
  Trace forecast{timeline.origins.empty() ? "Predicted" : "Forecast", Style::band};
  double inside = 0;
  double bounded = 0;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::size_t row = rows[index];
    const double half_width = timeline.half_widths.empty() ? std::nan("") : timeline.half_widths[row];
    bounded += std::isfinite(half_width) ? 1 : 0;
    inside += std::abs(outcomes.actual[row] - outcomes.predicted[row]) <= half_width ? 1 : 0;
    if (index + most_times < rows.size()) continue;
    actual.add(timeline.times[row], outcomes.actual[row]);
    forecast.add(timeline.times[row], outcomes.predicted[row]);
    forecast.more["lower"].push_back(outcomes.predicted[row] - half_width);
    forecast.more["upper"].push_back(outcomes.predicted[row] + half_width);
  }
  Notes caption{outcomes.name + "."};
  if (rows.size() < timeline.times.size())
    caption.emplace_back("Each forecast runs to its horizon, and then the next begins.");
  if (bounded > 0) {
    caption.push_back(fmt::format("The band is the {} interval, and holds {} of the actual values.",
                                  percent(model::usual_level), percent(inside / bounded)));
  }
  if (rows.size() > most_times) caption.push_back(fmt::format("Shown are the last {}.", counted(most_times, "time")));
  ChartAxis axis = timeline.axis;
  axis.low = actual.x.front();
  axis.high = actual.x.back();
  return {.title = forecast.name + " over time",
          .caption = join(caption, " "),
          .x = axis,
          .y = {target},
          .traces = {forecast, actual},
          .wide = true};
}

Chart step_chart(const Outcomes& outcomes, const Indices& steps) {
  const std::size_t horizon = steps.empty() ? 0 : std::ranges::max(steps);
  if (horizon < 2) return {};
  std::vector<double> squares(horizon);
  std::vector<double> counts(horizon);
  for (std::size_t row = 0; row < steps.size(); ++row) {
    squares[steps[row] - 1] += std::pow(outcomes.actual[row] - outcomes.predicted[row], 2);
    ++counts[steps[row] - 1];
  }
  Trace errors{"RMSE", Style::path};
  for (std::size_t step = 0; step < horizon; ++step) {
    errors.add(static_cast<double>(step + 1), std::sqrt(squares[step] / counts[step]));
  }
  return {.title = "Error by step",
          .caption = outcomes.name + ", by how far ahead each was forecast.",
          .x = {"Steps ahead", AxisKind::whole},
          .y = {"RMSE", AxisKind::linear, 0},
          .traces = {errors}};
}

}  // namespace

void add_error_charts(Document& document, const std::string& target, const Outcomes& main, const Outcomes& behind) {
  if (main.actual.size() == 0) return;
  const Indices rows = drawn_rows(main);
  document.chart(agreement_chart(target, main, rows, behind));
  document.chart(residual_chart(target, main, rows));
  document.chart(histogram_chart(main));
}

ChartAxis time_axis(const data::Schema& schema) {
  return {"Time", schema.series->spacing.is_dated() ? AxisKind::dates : AxisKind::linear};
}

void add_forecast_charts(Document& document, const std::string& target, const Outcomes& outcomes,
                         const Timeline& timeline, std::vector<Chart::Mark> marks) {
  if (timeline.times.empty()) return;
  Chart chart = timeline_chart(target, outcomes, timeline);
  chart.marks = std::move(marks);
  document.chart(chart);
  document.chart(step_chart(outcomes, timeline.steps));
}

}  // namespace flockfit::report
