#pragma once

#include <string>
#include <vector>

#include "data/schema.hpp"
#include "report/page/document.hpp"

namespace flockfit::report {

/// Rows with their predictions.
struct Outcomes {
  /// "Test rows".
  std::string name;
  Vector actual;
  Vector predicted;
};

/// Predicted against actual, with `behind` (which may be empty) in grey; then the residuals, and their distribution.
void add_error_charts(Document& document, const std::string& target, const Outcomes& main, const Outcomes& behind);

/// When each row of some `Outcomes` was forecast, and for when.
struct Timeline {
  ChartAxis axis;
  std::vector<double> times;
  /// Both are empty for rows that are merely in time order.
  std::vector<double> origins;
  Indices steps;
  /// Of each forecast's interval at `model::usual_level`; NaN or empty where there is none.
  std::vector<double> half_widths;
};

/// For a series with this schema.
[[nodiscard]] ChartAxis time_axis(const data::Schema& schema);

/// The forecast over time with its interval, and for several steps the error at each.
void add_forecast_charts(Document& document, const std::string& target, const Outcomes& outcomes,
                         const Timeline& timeline, std::vector<Chart::Mark> marks = {});

}  // namespace flockfit::report
