#include "study/series/period.hpp"

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "study/assessment.hpp"
#include "study/series/sliding_model.hpp"
#include "study/tuning.hpp"

namespace flockfit::study {
namespace {

std::vector<data::Leap> leaps_from(const data::SeriesLayout& layout, const data::Track& target, data::Slot origin) {
  std::vector<data::Leap> leaps;
  if (!data::is_usable_origin(layout, target, origin)) return leaps;
  for (data::Leap leap{origin}; leap.step <= layout.horizon; ++leap.step) {
    if (target.has(leap.target())) leaps.push_back(leap);
  }
  return leaps;
}

}  // namespace

Period::Period(const Context& context, const data::Series& series, std::size_t cut, std::size_t window)
    : series_(&series), cut_(cut), window_(window) {
  const std::vector<data::Dataset> forms = data::series_datasets(series, cut - std::min(cut, window), cut, cut);
  Tuned tuned = tune(context, forms);
  if (tuned.was_interrupted()) return;
  const data::Dataset& dataset = *tuned.trial.dataset;
  form_ = dataset.schema;
  design_ = std::move(tuned.trial.design);
  candidate_ = std::move(tuned.candidate);
  warnings_ = std::move(tuned.warnings);
  retuning_ = {series.history.grid.time_of(series.history.target.slots[cut - 1]), design_.kernel->configured().label,
               dataset.form, std::move(tuned.search)};

  model::Trained trained = train_on(context, dataset, design_, candidate_);
  if (!trained.is_exact()) {
    throw InputError(
        "series.window: {} rows are too many to train exactly, as a sliding window has to be. Lower it, or "
        "raise model.exact_rows and model.memory_gb.",
        window);
  }
  model_ = calibrated_model(dataset, design_, candidate_, trained);
}

Stretch Period::slide(std::size_t first, std::size_t end) const {
  const data::SeriesLayout& layout = *form_.series;
  const data::Track& target = series_->history.target;
  SlidingModel sliding(model_, window_);
  const auto learn = [&](std::size_t from, std::size_t until) {
    const data::Samples samples = kept_samples(data::training_leaps(layout, target, from, until));
    sliding.learn(samples.x, samples.y, samples.times);
  };
  learn(cut_, first);

  Stretch stretch;
  for (std::size_t next = first; next < end && !interrupted(); ++next) {
    const std::vector<data::Leap> leaps = leaps_from(layout, target, target.slots[next - 1]);
    const data::Samples samples = kept_samples(leaps);
    const Vector predicted = sliding.predict(samples.x) + samples.offset;
    stretch.leaps.insert(stretch.leaps.end(), leaps.begin(), leaps.end());
    stretch.predicted.insert(stretch.predicted.end(), predicted.begin(), predicted.end());
    for (const data::Leap& leap : leaps) {
      const bool has_interval = model_.intervals.reach(model::usual_level, leap.step);
      stretch.half_widths.push_back(has_interval ? model_.intervals.half_width(model::usual_level, leap.step)
                                                 : data::no_value);
    }
    if (next + 1 < end || end == target.size()) learn(next, next + 1);
  }
  if (end == target.size()) {
    stretch.last_model =
        sliding.model(data::remembering(form_, series_->history, end).keeping(candidate_.kept_features()));
  }
  return stretch;
}

data::Samples Period::kept_samples(std::span<const data::Leap> leaps) const {
  data::Samples samples = data::samples_of(form_, series_->history, leaps);
  samples.x = model::kept_columns(design_, candidate_, samples.x);
  return samples;
}

}  // namespace flockfit::study
