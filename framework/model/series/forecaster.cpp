#include "model/series/forecaster.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/text.hpp"
#include "data/series/series.hpp"
#include "model/predictor.hpp"
#include "model/series/error_track.hpp"

namespace flockfit::model {
namespace {

constexpr std::size_t most_forecast_steps = 100'000;
constexpr double year_10000 = 253'402'300'800;
// This many paths estimate the spread to about 6%.
constexpr std::size_t simulated_paths = 128;
// Enough rows for the kernel to run at full speed.
constexpr std::size_t paths_per_batch = 32;

double no_error(std::size_t /*path*/, std::size_t /*step*/) {
  return 0;
}

void require_enough_history(const data::SeriesLayout& layout, const data::History& history, data::TimeIndex origin,
                            const std::string& file) {
  const std::size_t span = origin - (layout.is_soft_sensor ? history.start() : history.target.indices.front()) + 1;
  if (span >= layout.history_needed()) return;
  throw InputError("{} spans {}, and the model's lags need {}. Give it earlier rows too.", file, counted(span, "step"),
                   layout.history_needed());
}

void require_sane_steps(const data::History& history, data::TimeIndex origin, std::size_t steps,
                        const std::string& file) {
  const data::Spacing& spacing = history.grid.spacing;
  const double end = history.grid.time_of(origin) + static_cast<double>(steps) * spacing.seconds();
  if (steps <= most_forecast_steps && !(spacing.is_dated() && end >= year_10000)) return;
  throw InputError("{} steps past the last value of {} are too many. The limits are {} steps and the year 9999.", steps,
                   file, most_forecast_steps);
}

void require_known_values(const data::SeriesLayout& layout, const data::History& history, data::TimeIndex origin,
                          std::size_t steps, const std::string& file) {
  for (const data::Input& input : layout.inputs) {
    const bool looks_ahead = input.source == data::Source::at_target || input.source == data::Source::change;
    if (!looks_ahead || !layout.covariates[input.number].known) continue;
    for (std::size_t step = 1; step <= steps; ++step) {
      const data::TimeIndex index = origin + static_cast<data::TimeIndex>(step);
      if (history.covariates[input.number].has(index)) continue;
      throw InputError(
          "{} has no usable value of '{}' for {}, step {} of {}. The model takes that column as known in "
          "advance: end the file with a row for each step, with the target left empty.",
          file, layout.covariates[input.number].column.name, history.grid.text_of(index), step, steps);
    }
  }
}

}  // namespace

Forecaster::Forecaster(const Model& model, const data::History& history, std::size_t steps, const std::string& file)
    : model_(&model),
      layout_(model.schema.series.get()),
      history_(&history),
      steps_(steps),
      origin_(layout_->last_origin(history)) {
  require_sane_steps(history, origin_, steps, file);
  require_enough_history(*layout_, history, origin_, file);
  require_known_values(*layout_, history, origin_, steps, file);
  start_ = layout_->recent_history(history, origin_, steps);
  predicted_ = paths(model, 1, no_error, &inputs_);
}

Matrix Forecaster::paths(const Model& model, std::size_t count,
                         const std::function<double(std::size_t, std::size_t)>& error, Matrix* inputs) const {
  const Predictor predictor(model.terms, steps_ / layout_->horizon);
  std::vector<data::History> histories(count, start_);
  Matrix values(steps_, count);
  std::vector<data::ForecastCase> cases;
  Matrix x;
  Matrix path_x;
  Vector offsets;
  for (std::size_t done = 0; done < steps_; done += layout_->horizon) {
    const std::size_t size = std::min(layout_->horizon, steps_ - done);
    cases.resize(size);
    for (std::size_t place = 0; place < size; ++place)
      cases[place] = {origin_ + static_cast<data::TimeIndex>(done), place + 1};
    x.resize(count * size, std::ssize(model_->extents));
    for (std::size_t path = 0; path < count; ++path) {
      data::write_inputs(model_->schema, histories[path], cases, path_x, offsets);
      x.middleRows(path * size, size) = path_x;
      values.col(path).segment(done, size) = offsets;
    }
    auto forecasts = values.middleRows(done, size);
    forecasts = model.finish(predictor(x), forecasts.reshaped()).reshaped(size, count);
    if (inputs != nullptr && done == 0) *inputs = x;
    for (std::size_t path = 0; path < count; ++path) {
      for (const data::ForecastCase& forecast : cases) {
        histories[path].target.append(forecast.target(),
                                      values(done + forecast.step - 1, path) += error(path, forecast.step));
      }
    }
  }
  return values;
}

Bounded Forecaster::with_intervals(double level) const {
  // Beyond the horizon the inputs are forecasts, whose errors the simulation has counted already.
  Vector widths = typical_half_widths(level);
  const Eigen::Index direct = inputs_.rows();
  widths.head(direct).array() *= model_->error_scales(inputs_, predicted_.head(direct)).array();
  widths *= ErrorTrack::through(*model_, *history_, origin_).factors({start_.grid.time_of(origin_)})[0];
  const double usual = widths.head(direct).mean();
  for (double& width : widths.tail(widths.size() - direct)) width = std::max(width, usual);
  return model_->with_half_widths(predicted_, widths);
}

Vector Forecaster::typical_half_widths(double level) const {
  const Intervals& intervals = model_->intervals;
  const std::size_t calibrated = std::min({steps_, layout_->horizon, intervals.growth.size()});
  Vector widths(steps_);
  for (std::size_t step = 1; step <= calibrated; ++step) widths[step - 1] = intervals.half_width(level, step);
  if (calibrated == steps_) return widths;

  // In each horizon, a path gets errors of one random sign, with the size of the 2/3 quantile of the absolute errors.
  const double usual_error = intervals.half_width(std::min(level, 2.0 / 3), calibrated);
  // How errors grow is only estimated, and the leading term tells that at a fraction of an ensemble's cost.
  Model leader;
  leader.schema = model_->schema;
  leader.terms.push_back(model_->terms.front());
  leader.bounds = model_->bounds;
  for (const Term& term : std::span(model_->terms).subspan(1)) leader.terms.front().weight += term.weight;
  const Vector undisturbed = model_->terms.size() == 1 ? Matrix(predicted_) : paths(leader, 1, no_error);
  Matrix deviations(steps_, simulated_paths);
  parallel_blocks(simulated_paths, paths_per_batch, [&](std::size_t first, std::size_t count) {
    std::vector<Random> randoms;
    for (std::size_t path = 0; path < count; ++path) randoms.emplace_back(first + path, "forecast errors");
    std::vector<double> sides(count);
    const auto error = [&](std::size_t path, std::size_t step) {
      if (step == 1) sides[path] = randoms[path].below(2) == 0 ? -1 : 1;
      return sides[path] * usual_error * intervals.growth[std::min(step, calibrated) - 1];
    };
    deviations.middleCols(first, count) = paths(leader, count, error).colwise() - undisturbed;
  });
  for (std::size_t step = calibrated; step < steps_; ++step) {
    const double spread = deviations.row(step).norm() / std::sqrt(simulated_paths);
    widths[step] = std::fmax(widths[step - 1], widths[calibrated - 1] * spread / usual_error);
  }
  return widths;
}

Notes Forecaster::warnings() const {
  if (data::is_usable_origin(*layout_, start_, origin())) return {};
  return {fmt::format("Most of the values that lead up to {} are missing, so the forecast rests on interpolated lags.",
                      start_.grid.text_of(origin()))};
}

}  // namespace flockfit::model
