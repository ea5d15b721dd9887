#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "base/text.hpp"
#include "report/charts/result_charts.hpp"
#include "report/parts.hpp"

namespace flockfit::report {
namespace {

Chart share_chart(const std::string& title, const std::string& label, std::string caption, std::vector<Named> shares) {
  constexpr std::size_t most_bars = 25;
  std::ranges::stable_sort(shares, std::greater{}, &Named::value);
  if (shares.size() > most_bars) {
    caption += fmt::format(" Shown are the first {} of {}; result.json has them all.", most_bars, shares.size());
    shares.resize(most_bars);
  }
  Chart chart{.title = title, .caption = caption, .x = {label}, .traces = {{label, Style::bars}}};
  for (const Named& share : shares) {
    chart.traces[0].add(100 * share.value, static_cast<double>(chart.y.categories.size()));
    chart.y.categories.push_back(share.name);
  }
  return chart;
}

Chart subset_chart(const FitResult& result) {
  Trace front{"Front", Style::path};
  Trace chosen{"Chosen", Style::ring, 1};
  for (const FrontPoint& point : result.front) {
    const auto count = static_cast<double>(point.features.size());
    front.add(count, point.score);
    front.more["standard error"].push_back(point.standard_error);
    front.more["test RMSE"].push_back(point.test_error);
    front.details.push_back(fmt::format("{}: {}\n{} {}, test RMSE {}, saved as {}",
                                        counted(point.features.size(), "feature"), first_few(point.features, 200),
                                        result.search.objective, figure(point.score), figure(point.test_error),
                                        front_model_name(point)));
    if (point.chosen) chosen.add(count, point.score);
  }
  return {.title = "Pareto front",
          .caption =
              "Click a point to see its features. The chosen one is the smallest within one standard error of "
              "the best, by validation alone.",
          .x = {"Features", AxisKind::whole},
          .y = {result.search.objective, axis_kind_for(front.y)},
          .traces = {front, chosen}};
}

}  // namespace

std::vector<Chart> feature_charts(const FitResult& result) {
  Chart stability = share_chart("How often each feature is chosen", "Share of searches (%)",
                                "Over independent searches on the same rows.", result.stability);
  stability.x.high = 100;
  return {subset_chart(result), stability,
          share_chart("Feature importance", "Share of importance (%)",
                      "How much the prediction changes when a row takes that feature from another row.",
                      result.importance)};
}

}  // namespace flockfit::report
