#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/parallel.hpp"
#include "data/times.hpp"
#include "model/effects/importance.hpp"
#include "model/effects/local_effects.hpp"
#include "report/charts/result_charts.hpp"
#include "report/charts/svg/scale.hpp"

namespace flockfit::report {
namespace {

/// Positions in the model's schema, the most important first. Tied (collinear) features have much the same curves, so
/// only a few of those are taken.
Indices important_features(const model::Probe& probe, const std::vector<Named>& importance) {
  constexpr std::size_t most = 6;
  constexpr std::size_t most_tied = 3;
  const std::vector<data::Feature>& features = probe.model.schema.features;
  Indices chosen;
  std::size_t tied = 0;
  for (const Named& share : importance) {
    if (chosen.size() == most || !(share.value >= 0.01)) break;
    const std::size_t feature = std::ranges::find(features, share.name, &data::Feature::name) - features.begin();
    if (!probe.is_tied(feature) || ++tied <= most_tied) chosen.push_back(feature);
  }
  return chosen;
}

/// The outputs to draw: the classes that the effects move most, or the rarer of two.
Indices drawn_outputs(const model::Probe& probe, const Matrix& effects) {
  constexpr std::size_t most = 5;
  if (effects.cols() == 2) return {probe.sample.y.col(0).sum() < probe.sample.y.col(1).sum() ? 0U : 1U};
  Indices outputs = data::positions(0, effects.cols());
  std::ranges::stable_sort(outputs, std::greater{}, [&](std::size_t j) { return effects.col(j).squaredNorm(); });
  outputs.resize(std::min(outputs.size(), most));
  return outputs;
}

/// What an output predicts, for use in a sentence.
std::string output_name(const data::Schema& schema, std::size_t output) {
  return schema.classes.empty() ? schema.target : fmt::format("p[{}]", schema.classes[output]);
}

bool holds_dates(const data::Feature& feature, const std::vector<double>& knots) {
  return feature.is_time && std::max(-knots.front(), knots.back()) > data::seconds_per_day;
}

ChartAxis axis_of_knots(const data::Feature& feature, const std::vector<double>& knots) {
  ChartAxis axis{feature.name};
  for (const double knot : knots) {
    axis.categories.push_back(!feature.levels.empty()       ? feature.levels[static_cast<std::size_t>(knot)]
                              : holds_dates(feature, knots) ? svg::time_text(knot)
                                                            : figure(knot));
  }
  return axis;
}

Chart curve_chart(const model::Probe& probe, const model::EffectCurve& curve) {
  const data::Schema& schema = probe.model.schema;
  const data::Feature& feature = schema.features[curve.feature];
  const Indices outputs = drawn_outputs(probe, curve.effects);
  const std::string subject = outputs.size() == 1 ? output_name(schema, outputs[0]) : "the probability";
  Chart chart{.title = "Effect of " + feature.name,
              .caption = fmt::format("How far {} is from its average at each value of this input.", subject),
              .x = {feature.name, holds_dates(feature, curve.knots) ? AxisKind::dates : AxisKind::linear},
              .y = {"Effect on " + subject},
              .keeps_legend = true};
  for (const std::size_t output : outputs) {
    const auto effects = curve.effects.col(output);
    // A class has one colour in all charts, if there are enough colours.
    const std::size_t colour =
        outputs.size() > 1 && schema.classes.size() <= palette.size() ? output : chart.traces.size();
    chart.traces.push_back({output_name(schema, output),
                            Style::path,
                            static_cast<int>(colour),
                            curve.knots,
                            {effects.begin(), effects.end()}});
  }
  if (probe.is_tied(curve.feature)) chart.caption += " The inputs that are tied to it move with it, as in the data.";
  if (feature.levels.empty()) return chart;

  if (curve.knots.size() < feature.levels.size()) chart.caption += " Shown are the commonest categories.";
  chart.x = std::exchange(chart.y, axis_of_knots(feature, curve.knots));
  const Indices places = data::positions(0, curve.knots.size());
  for (Trace& trace : chart.traces) {
    trace.style = Style::points;
    trace.x = std::exchange(trace.y, {places.begin(), places.end()});
  }
  chart.traces.push_back({"", Style::guide, grey, {0, 0}, {-0.5, static_cast<double>(places.size()) - 0.5}});
  return chart;
}

Chart pair_chart(const model::Probe& probe, const std::vector<model::EffectCurve>& curves) {
  constexpr std::size_t most_candidates = 4;
  const data::Schema& schema = probe.model.schema;
  Indices candidates;
  for (const model::EffectCurve& curve : curves) candidates.push_back(curve.feature);
  candidates.resize(std::min(candidates.size(), most_candidates));
  const auto pair = model::strongest_interaction(probe, candidates);
  if (!pair) return {};
  auto across = std::ranges::find(curves, pair->first, &model::EffectCurve::feature);
  auto down = std::ranges::find(curves, pair->second, &model::EffectCurve::feature);
  // Names have more room beside the map than below it.
  if (schema.features[across->feature].levels.size() > schema.features[down->feature].levels.size())
    std::swap(across, down);
  const std::size_t output = drawn_outputs(probe, across->effects).front();
  const model::EffectMap map = model::effect_map(probe, *across, *down, output);
  Chart chart{
      .title = "Strongest pair",
      .caption = fmt::format("How far {} is from its average at each pair of values. Where no row is near, the map "
                             "is blank. {}",
                             output_name(schema, output),
                             pair->share >= 0.01 ? "The effect of each depends on the other."
                                                 : "They barely interact: their effects just add up."),
      .x = axis_of_knots(schema.features[across->feature], map.first_knots),
      .y = axis_of_knots(schema.features[down->feature], map.second_knots),
      .traces = {{output_name(schema, output), Style::tiles}}};
  std::ranges::reverse(chart.y.categories);
  for (Eigen::Index i = 0; i < map.effects.rows(); ++i) {
    for (Eigen::Index j = 0; j < map.effects.cols(); ++j) {
      if (!std::isfinite(map.effects(i, j))) continue;
      chart.traces[0].add(static_cast<double>(i), static_cast<double>(map.effects.cols() - 1 - j));
      chart.traces[0].more["effect"].push_back(map.effects(i, j));
    }
  }
  return chart;
}

}  // namespace

std::vector<Chart> effect_charts(const FitResult& result) {
  if (result.importance.empty()) return {};
  const model::Probe probe(result.model, *result.dataset, result.kept_features, 0);
  const Indices features = important_features(probe, result.importance);
  std::vector<model::EffectCurve> curves(features.size());
  parallel_for(curves.size(), [&](std::size_t k) { curves[k] = model::effect_curve(probe, features[k]); });
  std::erase_if(curves, [](const model::EffectCurve& curve) { return curve.knots.empty(); });
  std::vector<Chart> charts(curves.size());
  std::ranges::transform(curves, charts.begin(), [&](const auto& curve) { return curve_chart(probe, curve); });
  charts.push_back(pair_chart(probe, curves));
  return charts;
}

}  // namespace flockfit::report
