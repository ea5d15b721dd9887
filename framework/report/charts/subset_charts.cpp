#include "report/charts/subset_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>

#include "base/text.hpp"
#include "data/input_map.hpp"
#include "report/parts.hpp"
#include "report/selection_parts.hpp"

namespace flockfit::report {
namespace {

/// The first number in a name such as "NIR 900 nm", or NaN.
double number_in(const std::string& name) {
  double number = data::no_value;
  std::from_chars(name.data() + std::min(name.find_first_of("0123456789"), name.size()), name.data() + name.size(),
                  number);
  return number;
}

bool rises(const std::vector<double>& numbers) {
  return std::ranges::adjacent_find(numbers, std::not_fn(std::less{})) == numbers.end();
}

}  // namespace

Chart subset_chart(const FitResult& result) {
  const std::vector<FrontPoint>& front = result.front;
  if (front.empty()) return {};
  const bool classes = result.dataset->train.has_classes();
  const std::string error = headline_name(classes);
  const double unit = classes ? 100 : 1;
  const bool by_cost = front.front().cost && std::ranges::is_sorted(front, {}, &FrontPoint::cost);
  // An interrupted search has no validation errors, and the first trace is the one to click on.
  const bool validated = std::isfinite(front.front().validation_error);
  Trace validation{"Validation", Style::path};
  Trace test{"Test", Style::path, 2};
  Trace chosen{"Chosen", Style::ring, 1};
  Trace& first = validated ? validation : test;
  for (const FrontPoint& point : front) {
    const double x = by_cost ? point.cost.value_or(0) : static_cast<double>(point.features.size());
    if (validated) validation.add(x, unit * point.validation_error);
    if (std::isfinite(point.test_error)) test.add(x, unit * point.test_error);
    if (first.x.empty()) continue;
    first.details.push_back(
        fmt::format("{}{}: {}\nValidation {} {}, test {} {}, saved as {}", counted(point.features.size(), "feature"),
                    point.cost ? ", at a cost of " + figure(*point.cost) : "",
                    feature_list(point.features, result, 200), error, headline_text(point.validation_error, classes),
                    error, headline_text(point.test_error, classes), front_model_name(point)));
    if (point.chosen) chosen.add(x, first.y.back());
  }
  if (!rises(first.x)) validation.style = test.style = Style::points;

  Chart chart{.title = "Pareto front",
              .caption = fmt::format("Validation errors are of training rows that {}. Test rows decide nothing. The "
                                     "ringed point is {}. Click a point to see its features.",
                                     result.calibrated ? "had no part in the search" : "also chose the subsets",
                                     reason_for_choice(result)),
              .x = {by_cost ? "Cost of the features" : "Features", by_cost ? AxisKind::linear : AxisKind::whole},
              .y = {classes ? "Error rate (%)" : error, axis_kind_for(first.y)},
              .traces = {validation, test, chosen}};
  const auto add_baseline = [&](const Trace& of, double level) {
    if (of.x.empty() || !std::isfinite(level)) return;
    chart.traces.push_back({of.name + ", all features",
                            Style::guide,
                            of.colour,
                            {of.x.front(), of.x.back()},
                            {unit * level, unit * level}});
  };
  if (result.payoff) {
    add_baseline(validation, result.payoff->all_features.validation_error);
    add_baseline(test, result.payoff->all_features.test_error);
  }
  std::erase_if(chart.traces, [](const Trace& trace) { return trace.x.empty(); });
  return chart;
}

Chart spectrum_chart(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  if (!result.selects_features || dataset.schema.is_series()) return {};
  const Indices features = data::column_features(dataset.schema.features);
  const data::Scaling scaling = data::learn_scaling(Scale::standard, dataset.train.x);
  Indices columns;
  for (const auto& [first, count] : data::find_spectra(dataset.train.x)) {
    for (std::size_t column = first; column < first + count; ++column) columns.push_back(column);
  }
  std::vector<double> numbers(columns.size());
  std::ranges::transform(columns, numbers.begin(),
                         [&](std::size_t column) { return number_in(dataset.schema.features[features[column]].name); });
  // Wavenumbers usually fall.
  const bool numbered = rises(numbers) || rises({numbers.rbegin(), numbers.rend()});

  Trace mean{"Mean spectrum", Style::line, grey};
  Trace chosen{"Chosen", Style::points, 1};
  for (std::size_t k = 0; k < columns.size(); ++k) {
    mean.add(numbered ? numbers[k] : static_cast<double>(features[columns[k]] + 1), scaling[columns[k]].centre);
    if (std::ranges::binary_search(result.kept_features, features[columns[k]]))
      chosen.add(mean.x.back(), mean.y.back());
  }
  return {.title = "Chosen parts of the spectrum",
          .caption = "The columns that the chosen model uses, on the mean of the training rows.",
          .x = {numbered ? "Number in the column's name" : "Feature"},
          .y = {"Mean value"},
          .traces = {chosen, mean},
          .wide = true};
}

}  // namespace flockfit::report
