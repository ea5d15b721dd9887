#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "model/classes/class_errors.hpp"
#include "report/charts/result_charts.hpp"
#include "report/class_parts.hpp"

namespace flockfit::report {
namespace {

const Trace diagonal{"", Style::guide, grey, {0, 100}, {0, 100}};

/// The commonest classes among the rows. Of two classes only the rarer is drawn, since their curves mirror each other.
Indices drawn_classes(const Matrix& indicators) {
  constexpr std::size_t most = 8;
  const Vector counts = indicators.colwise().sum();
  Indices classes = data::positions(0, counts.size());
  std::ranges::stable_sort(classes, std::greater{}, [&](std::size_t k) { return counts[k]; });
  if (classes.size() == 2) classes.erase(classes.begin());
  std::erase_if(classes, [&](std::size_t k) { return counts[k] == 0 || counts[k] == counts.sum(); });
  classes.resize(std::min(classes.size(), most));
  return classes;
}

Trace roc_trace(const std::string& label, int colour, const Vector& indicator, const Vector& scores) {
  constexpr double least_step = 0.5;
  Indices order = data::positions(0, scores.size());
  std::ranges::sort(order, std::greater{}, [&](std::size_t row) { return scores[row]; });
  const double members = indicator.sum();
  const double others = static_cast<double>(order.size()) - members;
  Trace trace{fmt::format("{} (AUC {:.3f})", label, model::area_under_roc(indicator, scores)), Style::line, colour};
  trace.add(0, 0);
  double found = 0;
  for (std::size_t k = 0; k < order.size(); ++k) {
    found += indicator[order[k]];
    const bool is_last = k + 1 == order.size();
    if (!is_last && scores[order[k + 1]] == scores[order[k]]) continue;
    const double x = 100 * (static_cast<double>(k + 1) - found) / others;
    const double y = 100 * found / members;
    if (is_last || x + y >= trace.x.back() + trace.y.back() + least_step) trace.add(x, y);
  }
  return trace;
}

Chart roc_chart(const std::vector<std::string>& labels, const JudgedRows& rows) {
  Chart chart{.title = "ROC curves",
              .caption = rows.part + " rows, as the probability that is asked of a class falls. Guessing follows the " +
                         "dashed line, and a perfect model the top left corner.",
              .x = {"Other rows taken for the class (%)", AxisKind::linear, 0, 100},
              .y = {"Rows of the class found (%)", AxisKind::linear, 0, 100}};
  const Indices classes = drawn_classes(rows.actual);
  if (classes.empty()) return {};
  for (const std::size_t k : classes) {
    const auto colour =
        static_cast<int>(classes.size() > 1 && labels.size() <= palette.size() ? k : chart.traces.size());
    chart.traces.push_back(roc_trace(labels[k], colour, rows.actual.col(k), rows.predicted.col(k)));
  }
  if (classes.size() < labels.size()) {
    chart.caption += classes.size() == 1 ? fmt::format(" The class is {}.", chart.traces[0].name)
                                         : fmt::format(" Shown are the {} commonest classes.", classes.size());
  }
  chart.traces.push_back(diagonal);
  return chart;
}

/// A reliability diagram, in bins of equally many rows.
Chart calibration_chart(const std::vector<std::string>& labels, const JudgedRows& rows) {
  const auto count = static_cast<std::size_t>(rows.actual.rows());
  const bool is_binary = labels.size() == 2;
  const std::size_t rarer = rows.actual.col(0).sum() < rows.actual.col(1).sum() ? 0 : 1;
  const Indices classes = is_binary ? Indices(count, rarer) : model::decide(rows.predicted, {});
  const auto promised = [&](std::size_t row) { return rows.predicted(row, classes[row]); };
  Indices order = data::positions(0, count);
  std::ranges::stable_sort(order, {}, promised);
  const std::size_t bins = std::min(count, std::clamp<std::size_t>(std::lround(std::cbrt(count)), 2, 12));
  Trace trace{rows.part + " rows", Style::path};
  for (std::size_t bin = 0; bin < bins; ++bin) {
    const std::size_t first = bin * count / bins;
    const std::size_t end = (bin + 1) * count / bins;
    double expected = 0;
    double observed = 0;
    for (std::size_t k = first; k < end; ++k) {
      expected += promised(order[k]);
      observed += rows.actual(order[k], classes[order[k]]);
    }
    const auto size = static_cast<double>(end - first);
    trace.add(100 * expected / size, 100 * observed / size);
    trace.more["rows"].push_back(size);
  }
  return {.title = "Calibration",
          .caption = fmt::format("{} rows, about {} to a point. Probabilities that can be taken at their word lie near "
                                 "the dashed line.",
                                 rows.part, fmt::group_digits(count / std::max<std::size_t>(bins, 1))),
          .x = {fmt::format("Probability of {} (%)", is_binary ? labels[rarer] : "the likeliest class"),
                AxisKind::linear, 0, 100},
          .y = {"Rows of that class (%)", AxisKind::linear, 0, 100},
          .traces = {trace, diagonal}};
}

}  // namespace

std::vector<Chart> class_charts(const FitResult& result) {
  const std::vector<std::string>& labels = result.dataset->schema.classes;
  if (labels.empty()) return {};
  const JudgedRows rows(result);
  return {roc_chart(labels, rows), calibration_chart(labels, rows)};
}

}  // namespace flockfit::report
