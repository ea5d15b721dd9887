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

std::vector<double> feasible_scores(const Contender& contender) {
  std::vector<double> scores;
  for (const Repeat& repeat : contender.repeats) {
    if (repeat.feasible() && std::isfinite(repeat.score)) scores.push_back(repeat.score);
  }
  return scores;
}

/// Every contender's, in rising order.
std::vector<double> feasible_scores(const Comparison& comparison) {
  std::vector<double> scores;
  for (const Contender& contender : comparison.contenders) {
    for (const double score : feasible_scores(contender)) scores.push_back(score);
  }
  std::ranges::sort(scores);
  return scores;
}

Chart box_chart(const Comparison& comparison, const ScoreView& view, std::string title, std::string caption) {
  Chart chart{.title = std::move(title), .caption = std::move(caption), .x = {view.label}};
  std::vector<double> scores;
  for (const Contender& contender : comparison.contenders) {
    const std::size_t row = chart.y.categories.size();
    const Spread& spread = contender.score;
    Trace box{contender.title, Style::box, static_cast<int>(row)};
    for (const double score :
         {spread.best, spread.lower_quartile, spread.median, spread.upper_quartile, spread.worst}) {
      box.box.push_back(view.shown(score));
    }
    for (const double score : feasible_scores(contender)) box.add(view.shown(score), static_cast<double>(row));
    scores.insert(scores.end(), box.x.begin(), box.x.end());
    chart.y.categories.push_back(contender.title);
    if (!box.x.empty()) chart.traces.push_back(std::move(box));
  }
  chart.x.kind = axis_kind_for(scores);
  return chart;
}

Chart band_chart(const Comparison& comparison, const ScoreView& view, std::string title, std::string caption,
                 std::vector<Spread> Contender::*curve = &Contender::convergence) {
  Chart chart{.title = std::move(title),
              .caption = std::move(caption),
              .x = {"Evaluations", AxisKind::whole, 0, static_cast<double>(comparison.evaluations)},
              .y = {view.label}};
  std::vector<double> edges;
  for (const Contender& contender : comparison.contenders) {
    Trace band{contender.title, Style::band, static_cast<int>(chart.traces.size())};
    for (std::size_t at = 0; at < std::min((contender.*curve).size(), comparison.checkpoints.size()); ++at) {
      const Spread& spread = (contender.*curve)[at];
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
  const std::vector<double> scores = feasible_scores(comparison);
  if (scores.empty()) return;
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

/// A logarithmic axis has no 0, so an error of 0 is drawn at half of the smallest positive one.
ScoreView error_view(const Comparison& comparison, double optimum, std::string& remark) {
  std::vector<double> scores = feasible_scores(comparison);
  for (const Contender& contender : comparison.contenders) {
    for (const Spread& spread : contender.convergence)
      scores.insert(scores.end(), {spread.lower_quartile, spread.median});
  }
  double least = HUGE_VAL;
  double lowest = HUGE_VAL;
  for (const double score : scores) {
    const double error = experiments::error_of(score, optimum);
    if (error > 0) least = std::min(least, error / 2);
    lowest = std::min(lowest, error);
  }
  if (comparison.protocol.negligible.value_or(0) > 0) least = std::min(least, *comparison.protocol.negligible);
  const bool lifts_zeros = lowest == 0 && std::isfinite(least);
  if (lifts_zeros) remark = fmt::format(" An error of 0 is drawn at {}.", figure(least));
  return {"Error", [=](double score) {
            return std::max(experiments::error_of(score, optimum), lifts_zeros ? least : -HUGE_VAL);
          }};
}

}  // namespace

std::vector<Chart> score_charts(const Comparison& comparison, bool is_one_of_many) {
  const std::string prefix = is_one_of_many ? comparison.title() + ": " : "";
  std::string remark;
  const ScoreView view = comparison.optimum ? error_view(comparison, *comparison.optimum, remark)
                                            : ScoreView{comparison.objective, std::identity{}};
  std::vector charts{
      box_chart(comparison, view, prefix + (is_one_of_many ? "Scores" : "Scores of the repeats"),
                "A point for each repeat; lower is better. A box spans the quartiles, with the median "
                "inside and whiskers to the best and the worst." +
                    remark),
      band_chart(comparison, view, prefix + "Convergence",
                 "The best so far: the median over the repeats, and a band between the quartiles." + remark)};
  if (!comparison.optimum && !is_one_of_many) add_close_up(charts, comparison);
  charts.push_back(band_chart(comparison, {"Diversity", std::identity{}}, prefix + "Diversity",
                              "The mean distance of the latest 30 points from their centre, as a share of the box's "
                              "diagonal. The line is the median over the repeats.",
                              &Contender::diversity));
  return charts;
}

// Demšar's diagram. Each optimizer hangs from the axis at its mean rank, and the bars are in the rows above the names.
Chart rank_chart(const std::vector<Contender>& contenders, const experiments::Standings& standings,
                 const std::string& title) {
  if (contenders.size() < 2) return {};
  const double gap = standings.critical_difference;
  const auto last_rank = static_cast<double>(contenders.size());
  Chart chart{.title = title,
              .caption = fmt::format("Lower is better. A thick bar joins optimizers whose mean ranks are within the "
                                     "critical difference, {:.2f} (Nemenyi's test, p < 0.05).",
                                     gap),
              .x = {.label = "Mean rank",
                    .kind = AxisKind::whole,
                    .low = 0.9,
                    .high = std::max(last_rank, 1 + gap) + 0.1,
                    .on_top = true}};
  const auto add_row = [&](const std::string& label) {
    chart.y.categories.push_back(label);
    return static_cast<double>(chart.y.categories.size() - 1);
  };
  const std::vector<std::size_t> order = standings.order();
  const auto rank = [&](std::size_t place) { return standings.entries[order[place]].mean_rank; };
  for (std::size_t first = 0, last = 0; first < order.size(); ++first) {
    const std::size_t covered = last = std::max(last, first);
    while (last + 1 < order.size() && rank(last + 1) - rank(first) <= gap) ++last;
    if (last == covered) continue;
    const double row = add_row("");
    chart.traces.push_back({"Not shown to differ", Style::span, black, {rank(first), rank(last)}, {row, row}});
  }
  Trace ranks{"Mean rank", Style::points, black};
  for (std::size_t place = 0; place < order.size(); ++place) {
    const double row = add_row(fmt::format("{} ({:.2f})", contenders[order[place]].title, rank(place)));
    ranks.add(rank(place), row);
    chart.traces.push_back({"", Style::line, grey, {*chart.x.low, rank(place), rank(place)}, {row, row, -0.5}});
  }
  chart.traces.insert(chart.traces.begin(), ranks);
  const double row = add_row(fmt::format("critical difference ({:.2f})", gap));
  chart.traces.push_back({"Critical difference", Style::path, black, {1, 1 + gap}, {row, row}});
  return chart;
}

}  // namespace flockfit::report
