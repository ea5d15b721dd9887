#include "experiments/backtest/period.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "data/series/series.hpp"
#include "data/times.hpp"
#include "model/series/error_track.hpp"
#include "model/series/sliding_model.hpp"
#include "tune/ensemble/ensemble.hpp"
#include "tune/evaluations.hpp"

namespace flockfit::experiments {
namespace {

/// Whether this is the last time of the grid at or before that hour of some day.
bool is_last_before(double hour, const data::TimeGrid& grid, data::TimeIndex index) {
  const auto day_of_next = [&](data::TimeIndex from) {
    return std::ceil((grid.zone.to_local(grid.time_of(from)) - std::round(hour * 3600)) / data::seconds_per_day);
  };
  return day_of_next(index + 1) > day_of_next(index);
}

/// The forecasts that are made when the target's value `next` is the first one not yet known.
std::vector<data::ForecastCase> cases_before(const data::SeriesLayout& layout, const data::History& history,
                                             std::size_t next, std::optional<double> hour) {
  const data::Observations& target = history.target;
  const data::TimeIndex last = target.indices[next - 1];
  // A soft sensor also forecasts between the measurements of its target.
  const data::TimeIndex end = layout.is_soft_sensor ? target.indices[next] : last + 1;
  std::vector<data::ForecastCase> cases;
  for (auto origin = std::max(last, end - static_cast<data::TimeIndex>(layout.horizon)); origin < end; ++origin) {
    if ((hour && !is_last_before(*hour, history.grid, origin)) || !data::is_usable_origin(layout, history, origin))
      continue;
    for (data::ForecastCase forecast{origin}; forecast.step <= layout.horizon; ++forecast.step) {
      if (target.has(forecast.target())) cases.push_back(forecast);
    }
  }
  return cases;
}

tune::FitPlan plan_for_window(const tune::FitPlan& whole, std::size_t cut, std::size_t window) {
  auto forms = std::make_shared<const std::vector<data::Dataset>>(
      data::series_datasets(*whole.dataset().series, cut - std::min(cut, window), cut, cut));
  FitSpec spec = whole.spec;
  // The transforms were chosen for the training rows, and the series may have fallen below zero since.
  if (forms->front().train.actual().minCoeff() < 0) {
    spec.model.transform.reset();
    if (spec.ensemble) {
      for (Member& member : spec.ensemble->members) member.transform = Transform::none;
    }
  }
  return tune::resolve(std::move(spec), whole.catalog, std::move(forms));
}

}  // namespace

void Forecasts::append(Forecasts later) {
  cases.insert(cases.end(), later.cases.begin(), later.cases.end());
  predicted.insert(predicted.end(), later.predicted.begin(), later.predicted.end());
  scales.insert(scales.end(), later.scales.begin(), later.scales.end());
  floors.insert(floors.end(), later.floors.begin(), later.floors.end());
  lower.insert(lower.end(), later.lower.begin(), later.lower.end());
  upper.insert(upper.end(), later.upper.begin(), later.upper.end());
  last_model = std::move(later.last_model);
}

Period::Period(const tune::FitPlan& whole, const search::Context& context, std::size_t first, std::size_t end,
               std::size_t window, std::optional<double> origin_hour)
    : series_(*whole.dataset().series),
      first_(first),
      end_(end),
      window_(window),
      origin_hour_(origin_hour),
      plan_(plan_for_window(whole, first, window)) {
  if (plan_.spec.ensemble) {
    tune::Ensemble ensemble = tune::fit_ensemble(plan_, context);
    ensemble_ = std::move(ensemble.final);
    retuning_.search = std::move(ensemble.search);
    return;
  }
  tuned_ = tune::tune(plan_, context);
  calibration_.emplace(plan_, context, tuned_);
  warnings_ = tune::diagnose(plan_, tuned_);
  retuning_.search = tuned_.search;
  if (calibration_->was_interrupted()) retuning_.search.stopped_by = Stop::interrupted;
}

Forecasts Period::forecast(std::size_t at_once) {
  if (ensemble_) return forecast_from(*ensemble_, at_once);
  Forecasts forecasts;
  tune::Choice taken;
  const std::size_t position = tune::with_first_that_trains(tuned_.ranked, [&](const tune::Choice& choice) {
    forecasts = forecast_from(tune::train_final(plan_, taken = choice, *calibration_), at_once);
  });
  if (position > 0) warnings_ = {tune::fallback_note(tuned_.best(), taken)};
  return forecasts;
}

Forecasts Period::forecast_from(const tune::FinalModel& start, std::size_t at_once) {
  if (start.model.targets.size() == 0 && !stop_requested()) {
    throw InputError(
        "series.window: {} rows are too many to train exactly, as a sliding window has to be. Lower it, or "
        "raise model.exact_rows and model.memory_gb.",
        window_);
  }
  // The pieces are long enough for their first factorization to cost little beside their steps. Their length does not
  // depend on the threads, so neither does the rounding.
  const std::size_t length = std::max<std::size_t>(128, std::min(window_, series_.history.target.size()) / 6);
  std::vector<Forecasts> pieces((end_ - first_ + length - 1) / length);
  parallel_for_at_most(pieces.size(), std::max<std::size_t>(1, at_once / start.model.terms.size()), [&](std::size_t k) {
    if (!stop_requested()) pieces[k] = slide(start, first_ + k * length, std::min(first_ + (k + 1) * length, end_));
  });

  const tune::Choice& taken = start.choice;
  retuning_ = {series_.history.grid.time_of(series_.history.target.indices[first_ - 1]),
               taken.trial->design.kernel->configured().label, taken.trial->dataset->form, std::move(retuning_.search)};
  retuning_.search.parameters = tune::named_parameters(taken.trial->design, taken.candidate);
  retuning_.search.score = taken.score;
  Forecasts all;
  for (Forecasts& piece : pieces) all.append(std::move(piece));
  add_intervals(start.model, all);
  return all;
}

void Period::add_intervals(model::Model model, Forecasts& forecasts) const {
  // The floor may have been lifted during the period, so each forecast has its own.
  model.bounds.low = -HUGE_VAL;
  const data::Samples samples = data::samples_of(model.schema.with_features({}), series_.history, forecasts.cases);
  const Vector predicted = Vector::Map(forecasts.predicted.data(), std::ssize(forecasts.cases));
  const Vector scales = Vector::Map(forecasts.scales.data(), std::ssize(forecasts.cases));
  const model::ErrorTrack track(model, samples, predicted, scales);
  const model::Bounded bounded = track.with_intervals(samples, predicted, scales, model::usual_level);
  std::ranges::transform(bounded.lower, forecasts.floors, std::back_inserter(forecasts.lower),
                         [](double lower, double floor) { return std::max(lower, floor); });
  forecasts.upper.assign(bounded.upper.begin(), bounded.upper.end());
  if (forecasts.last_model) forecasts.last_model->recent_errors = track.latest();
}

Forecasts Period::slide(const tune::FinalModel& start, std::size_t first, std::size_t end) const {
  const data::Schema& schema = start.choice.trial->dataset->schema;
  const data::SeriesLayout& layout = *schema.series;
  const data::Observations& target = series_.history.target;
  const auto samples_at = [&](std::span<const data::ForecastCase> cases) {
    data::Samples samples = data::samples_of(schema, series_.history, cases);
    samples.x = model::kept_columns(start.choice.trial->design, start.choice.candidate, samples.x);
    return samples;
  };
  model::SlidingModel sliding(start.model, window_);
  // Values wait until a forecast needs them, since it is quicker to learn many at once.
  std::size_t learned = first_;
  const auto learn_until = [&](std::size_t until) {
    sliding.learn(samples_at(data::training_cases(layout, series_.history, std::exchange(learned, until), until)));
  };

  Forecasts forecasts;
  for (std::size_t next = first; next < end && !stop_requested(); ++next) {
    const std::vector<data::ForecastCase> cases = cases_before(layout, series_.history, next, origin_hour_);
    if (cases.empty()) continue;
    learn_until(next);
    const data::Samples samples = samples_at(cases);
    const Vector predicted = sliding.predict(samples.x, samples.offset);
    const Vector scales = start.model.error_scales(samples.x, predicted);
    forecasts.cases.insert(forecasts.cases.end(), cases.begin(), cases.end());
    forecasts.predicted.insert(forecasts.predicted.end(), predicted.begin(), predicted.end());
    forecasts.scales.insert(forecasts.scales.end(), scales.begin(), scales.end());
    forecasts.floors.resize(forecasts.cases.size(), sliding.floor());
  }
  if (end == target.size() && !stop_requested()) learn_until(end);
  sliding.verify();
  if (end == target.size()) {
    forecasts.last_model = sliding.model(
        data::with_recent_history(schema, series_.history, end).with_features(start.choice.candidate.kept_features()));
  }
  return forecasts;
}

}  // namespace flockfit::experiments
