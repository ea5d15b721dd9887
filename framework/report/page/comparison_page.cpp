#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "report/comparison_tables.hpp"
#include "report/page.hpp"
#include "report/page/document.hpp"

namespace flockfit::report {
namespace {

/// What the charts show of a score. `shown` never changes the order of scores, so quartiles stay quartiles.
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
  chart.x.kind = fitting_kind(scores);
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
  chart.y.kind = fitting_kind(edges);
  return chart;
}

/// Good optimizers end too near each other to be told apart. Their distances from the best score differ by decades.
void add_close_up(Document& document, const Comparison& comparison) {
  std::vector<double> scores;
  for (const Contender& contender : comparison.contenders) {
    for (const Repeat& repeat : contender.repeats) scores.push_back(repeat.score);
  }
  std::ranges::sort(scores);
  const double best = scores.front();
  const auto next = std::ranges::upper_bound(scores, best + 1e-6 * std::abs(best));
  if (next == scores.end() || !std::isfinite(*next) || fitting_kind(scores) == AxisKind::logarithmic) return;
  const double least = (*next - best) / 2;
  const ScoreView gap{comparison.objective + " above the best",
                      [=](double score) { return std::max(score - best, least); }};
  const std::string caption =
      fmt::format("The same, less the best score of all ({:.6g}). Gaps under {} are drawn there.", best, figure(least));
  document.chart(box_chart(comparison, gap, "Scores, close up", caption));
  document.chart(band_chart(comparison, gap, "Convergence, close up", caption));
}

}  // namespace

std::string page(const Comparison& comparison) {
  Document document("Optimizers on", comparison.subject);
  document.verdict(comparison.findings);
  document.warnings(comparison.warnings);

  document.section("Scores");
  const ScoreView plain{comparison.objective, std::identity{}};
  document.chart(box_chart(comparison, plain, "Scores of the repeats",
                           "A point for each repeat; lower is better. A box spans the quartiles, with the median "
                           "inside and whiskers to the best and the worst."));
  document.chart(band_chart(comparison, plain, "Convergence",
                            "The best score so far: the median over the repeats, and a band between the quartiles."));
  add_close_up(document, comparison);
  const std::vector<CaptionedTable> tables = tables_of(comparison);
  document.table("Figures", tables.front().table, tables.front().caption);

  document.section("Tests");
  if (tables.size() > 1) document.table("Each pair of optimizers", tables[1].table, tables[1].caption);
  return document.html();
}

}  // namespace flockfit::report
