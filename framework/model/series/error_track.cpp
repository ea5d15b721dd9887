#include "model/series/error_track.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "data/series/series.hpp"

namespace flockfit::model {
namespace {

/// The weight of an error falls by a factor of e over this many values. Within a horizon errors share their causes, so
/// a longer one needs more of them.
std::size_t memory_of(const data::SeriesLayout& layout) {
  return 20 + layout.horizon;
}

/// A few recent errors are a noisy measure, so the usual size keeps a part.
double factor_of(const RecentErrors& errors) {
  constexpr double recent_share = 0.8;
  return std::lerp(1.0, errors.size / errors.usual, recent_share);
}

/// Errors at a step beyond the calibrated ones count as those at the last.
double growth_at(const Intervals& intervals, std::size_t step) {
  return intervals.growth[std::min(step, intervals.growth.size()) - 1];
}

}  // namespace

ErrorTrack::ErrorTrack(const Model& model, const data::Samples& samples, const Vector& predicted, const Vector& scales)
    : model_(&model), latest_(model.recent_errors) {
  if (!latest_) return;
  const data::SeriesLayout& layout = *model.schema.series;
  struct Sizes {
    double sum = 0;
    double count = 0;
  };
  std::map<double, Sizes> at_times;
  const Vector errors = (samples.actual() - predicted).cwiseAbs().cwiseQuotient(scales);
  for (std::size_t k = 0; k < samples.size(); ++k) {
    if (!std::isfinite(errors[k])) continue;
    Sizes& sizes = at_times[samples.times[k]];
    sizes.sum += errors[k] / growth_at(model.intervals, samples.steps[k]);
    ++sizes.count;
  }
  RecentErrors& recent = *latest_;
  for (const auto& [time, sizes] : at_times) {
    // The cap keeps one mistyped value from widening the intervals for days.
    constexpr double most_times_expected = 6;
    const double size = std::min(sizes.sum / sizes.count, most_times_expected * recent.usual * factor_of(recent));
    recent.size += (size - recent.size) / static_cast<double>(memory_of(layout));
    factors_.append(layout.recent.grid.index_of(time), factor_of(recent));
  }
}

ErrorTrack ErrorTrack::through(const Model& model, const data::History& history, data::TimeIndex first_origin) {
  if (!model.recent_errors) return {model, {}, {}, {}};
  const data::SeriesLayout& layout = *model.schema.series;
  const data::Observations& target = history.target;
  const double last_seen = layout.recent.grid.time_of(layout.recent.target.indices.back());
  const std::size_t known = target.count_until(data::base_of(layout, first_origin));
  const std::size_t first =
      std::max(target.count_until(history.grid.index_of(last_seen)), known - std::min(known, reach(layout)));
  const data::Samples samples =
      data::samples_of(model.schema, history, data::training_cases(layout, history, first, target.size()));
  const Vector predicted = model.predict(samples.x, samples.offset);
  return {model, samples, predicted, model.error_scales(samples.x, predicted)};
}

Vector ErrorTrack::factors(const std::vector<double>& origins) const {
  if (!model_->recent_errors) return Vector::Ones(std::ssize(origins));
  const data::SeriesLayout& layout = *model_->schema.series;
  const double at_start = factor_of(*model_->recent_errors);
  return Vector::NullaryExpr(std::ssize(origins), [&](Eigen::Index k) {
    const std::size_t known = factors_.count_until(data::base_of(layout, layout.recent.grid.index_of(origins[k])));
    return known == 0 ? at_start : factors_.values[known - 1];
  });
}

Bounded ErrorTrack::with_intervals(const data::Samples& samples, const Vector& predicted, const Vector& scales,
                                   double level) const {
  return model_->with_scales(predicted, scales.cwiseProduct(factors(samples.origins)), level, samples.steps);
}

std::size_t ErrorTrack::reach(const data::SeriesLayout& layout) {
  return 4 * memory_of(layout);
}

std::optional<RecentErrors> usual_errors(const Intervals& intervals, const Vector& residuals, const Indices& steps) {
  double mean = 0;
  for (std::size_t k = 0; k < steps.size(); ++k)
    mean += std::abs(residuals[k]) / growth_at(intervals, steps[k]) / static_cast<double>(steps.size());
  return std::isnormal(mean) ? std::optional(RecentErrors{mean, mean}) : std::nullopt;
}

}  // namespace flockfit::model
