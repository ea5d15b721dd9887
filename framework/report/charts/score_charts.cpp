#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "report/charts/result_charts.hpp"

namespace flockfit::report {
namespace {

/// How scores are mapped to an axis. `shown` must be monotonic, so that it maps quartiles to quartiles.
struct ScoreView {
  std::string label;
  std::function<double(double)> shown;
};

Chart box_chart(const Comparison& comparison, const ScoreView& view, std::string title, std::string caption) {
  Chart chart{.title = std::move(title), .caption = std::move(caption), .x = {view.label}};
  std::vector<double> scores;
  for (const Contender& contender : comparison.contenders) {
    const std::size_t row = chart.traces.size();
    const Spread& spread = contender.score;
    Trace box{contender.title, Style::box, static_cast<int>(row)};
    for (const double score :
         {spread.best, spread.lower_quartile, spread.median, spread.upper_quartile, spread.worst}) {
      box.box.push_back(view.shown(score));
    }
    for (const Repeat& repeat : contender.repeats) box.add(view.shown(repeat.score), static_cast<double>(row));
    scores.insert(scores.end(), box.x.begin(), box.x.end());
    chart.y.categories.push_back(contender.title);
    chart.traces.push_back(std::move(box));
  }
  chart.x.kind = axis_kind_for(scores);
  return chart;
}

Chart band_chart(const Comparison& comparison, const ScoreView& view, std::string title, std::string caption) {
  Chart chart{.title = std::move(title),
              .caption = std::move(caption),
              .x = {"Evaluations", AxisKind::whole, 0, static_cast<double>(comparison.evaluations)},
              .y = {view.label}};
  std::vector<double> edges;
  for (const Contender& contender : comparison.contenders) {
    Trace band{contender.title, Style::band, static_cast<int>(chart.traces.size())};
    for (std::size_t at = 0; at < comparison.checkpoints.size(); ++at) {
      const Spread& spread = contender.convergence[at];
      band.add(static_cast<double>(comparison.checkpoints[at]), view.shown(spread.median));
      band.more["lower"].push_back(edges.emplace_back(view.shown(spread.lower_quartile)));
      band.more["upper"].push_back(edges.emplace_back(view.shown(spread.upper_quartile)));
    }
    chart.traces.push_back(std::move(band));
  }
  chart.y.kind = axis_kind_for(edges);
  return chart;
}

/// The scores of good optimizers overlap on a linear axis. Their distances from the best score differ by orders of
/// magnitude, so a second pair of charts shows those.
void add_close_up(std::vector<Chart>& charts, const Comparison& comparison) {
  std::vector<double> scores;
  for (const Contender& contender : comparison.contenders) {
    for (const Repeat& repeat : contender.repeats) scores.push_back(repeat.score);
  }
  std::ranges::sort(scores);
  const double best = scores.front();
  const auto next = std::ranges::upper_bound(scores, best + 1e-6 * std::abs(best));
  if (next == scores.end() || !std::isfinite(*next) || axis_kind_for(scores) == AxisKind::logarithmic) return;
  const double least = (*next - best) / 2;
  const ScoreView gap{comparison.objective + " above the best",
                      [=](double score) { return std::max(score - best, least); }};
  const std::string caption =
      fmt::format("The same, less the best score of all ({:.6g}). Gaps under {} are drawn there.", best, figure(least));
  charts.push_back(box_chart(comparison, gap, "Scores, close up", caption));
  charts.push_back(band_chart(comparison, gap, "Convergence, close up", caption));
}

}  // namespace

std::vector<Chart> score_charts(const Comparison& comparison) {
  const ScoreView plain{comparison.objective, std::identity{}};
  std::vector charts{
      box_chart(comparison, plain, "Scores of the repeats",
                "A point for each repeat; lower is better. A box spans the quartiles, with the median "
                "inside and whiskers to the best and the worst."),
      band_chart(comparison, plain, "Convergence",
                 "The best score so far: the median over the repeats, and a band between the quartiles.")};
  add_close_up(charts, comparison);
  return charts;
}

}  // namespace flockfit::report
