#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "report/charts/result_charts.hpp"
#include "report/charts/subset_charts.hpp"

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

}  // namespace

std::vector<Chart> feature_charts(const FitResult& result) {
  Chart stability = share_chart("How often each feature is chosen", "Share of searches (%)",
                                "Over independent searches on the same rows.", result.stability);
  stability.x.high = 100;
  return {subset_chart(result), spectrum_chart(result), stability,
          share_chart("Feature importance", "Share of importance (%)",
                      "How much the prediction changes when a row takes that feature from another row. "
                      "Features that are tied to each other move together, and share the credit.",
                      result.importance)};
}

}  // namespace flockfit::report
