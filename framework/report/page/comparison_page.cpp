#include "report/comparison_tables.hpp"
#include "report/page.hpp"
#include "report/page/document.hpp"

namespace flockfit::report {
namespace {

Chart box_chart(const Comparison& comparison) {
  Chart chart{.title = "Scores of the repeats",
              .caption =
                  "A point for each repeat; lower is better. A box spans the quartiles, with the median inside "
                  "and whiskers to the best and the worst.",
              .x = {comparison.objective}};
  std::vector<double> scores;
  for (const Contender& contender : comparison.contenders) {
    const std::size_t row = chart.traces.size();
    const Spread& spread = contender.score;
    Trace box{.name = contender.title,
              .style = Style::box,
              .colour = static_cast<int>(row),
              .box = {spread.best, spread.lower_quartile, spread.median, spread.upper_quartile, spread.worst}};
    for (const Repeat& repeat : contender.repeats) box.add(repeat.score, static_cast<double>(row));
    scores.insert(scores.end(), box.x.begin(), box.x.end());
    chart.y.categories.push_back(contender.title);
    chart.traces.push_back(std::move(box));
  }
  chart.x.kind = fitting_kind(scores);
  return chart;
}

Trace convergence_band(const Comparison& comparison, std::size_t index) {
  const Contender& contender = comparison.contenders[index];
  Trace band{contender.title, Style::band, static_cast<int>(index)};
  for (std::size_t at = 0; at < comparison.checkpoints.size(); ++at) {
    const Spread& spread = contender.convergence[at];
    band.add(static_cast<double>(comparison.checkpoints[at]), spread.median);
    band.more["lower"].push_back(spread.lower_quartile);
    band.more["upper"].push_back(spread.upper_quartile);
  }
  return band;
}

Chart band_chart(const Comparison& comparison) {
  Chart chart{.title = "Convergence",
              .caption = "The best score so far: the median over the repeats, and a band between the quartiles.",
              .x = {"Evaluations", AxisKind::whole, 0, static_cast<double>(comparison.evaluations)},
              .y = {comparison.objective}};
  std::vector<double> shown;
  for (std::size_t index = 0; index < comparison.contenders.size(); ++index) {
    Trace& band = chart.traces.emplace_back(convergence_band(comparison, index));
    for (const char* edge : {"lower", "upper"})
      shown.insert(shown.end(), band.more[edge].begin(), band.more[edge].end());
  }
  chart.y.kind = fitting_kind(shown);
  return chart;
}

}  // namespace

std::string page(const Comparison& comparison) {
  Document document("Optimizers on", comparison.subject);
  document.verdict(comparison.findings);
  document.warnings(comparison.warnings);
  document.section("Scores");
  document.chart(box_chart(comparison));
  document.chart(band_chart(comparison));
  const std::vector<CaptionedTable> tables = tables_of(comparison);
  document.table("Figures", tables.front().table, tables.front().caption);
  document.section("Tests");
  if (tables.size() > 1) document.table("Each pair of optimizers", tables[1].table, tables[1].caption);
  return document.html();
}

}  // namespace flockfit::report
