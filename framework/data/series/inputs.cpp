#include <array>
#include <cmath>

#include "base/error.hpp"
#include "data/samples.hpp"
#include "data/series/series.hpp"
#include "data/times.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t most_lags = 2000;
constexpr std::size_t fewest_series_samples = 6;
// A short series gains from learning each target from several origins, but training time is cubic in the samples.
constexpr std::size_t wanted_series_samples = 1500;

Indices chosen_lags(const Lags& asked, std::string_view key) {
  Indices lags;
  if (const auto* longest = std::get_if<std::size_t>(&asked)) {
    lags = positions(1, std::min(*longest, most_lags + 1) + 1);
  } else {
    lags = std::get<Indices>(asked);
  }
  std::ranges::sort(lags);
  lags.erase(std::unique(lags.begin(), lags.end()), lags.end());
  if (!lags.empty() && lags.front() == 0) {
    throw InputError("{} holds 0. Lags start at 1, which is the value at the forecast's origin.", key);
  }
  if (lags.size() > most_lags) {
    throw InputError("{} asks for more than {} lags. List those that matter, as in [1, 2, 24, 168].", key, most_lags);
  }
  return lags;
}

// The last few lags, and the value one season before the origin. One-step forecasts also get the seasonal lag itself.
Indices default_lags(const Indices& seasons, std::size_t horizon, std::size_t count) {
  const std::size_t few = seasons.empty() || seasons.front() <= 7 ? 7 : 3;
  Indices lags = positions(1, std::clamp<std::size_t>(count / 8, 2, few) + 1);
  for (const std::size_t season : seasons) {
    if (horizon == 1 && season > lags.back()) lags.push_back(season);
    if (season + 1 > lags.back()) lags.push_back(season + 1);
  }
  return lags;
}

Indices seasons_of(const SeriesLayout& layout, const SeriesOptions& options, const Observations& target,
                   std::size_t count) {
  const std::size_t span = target.indices[count - 1] - target.indices.front() + 1;
  if (options.season >= span) {
    throw InputError("series.season is {}, but the training rows span {} steps. Give a shorter one.", options.season,
                     span);
  }
  Indices seasons =
      options.season > 0 ? Indices{options.season} : calendar_seasons(layout.spacing, layout.block.size(), span);
  if (seasons.empty()) seasons = {repeating_season(target, count)};
  std::erase(seasons, 1);
  return seasons;
}

// The cycles that get sine and cosine features: those that the series spans at least twice.
Indices calendar_cycles(const SeriesLayout& layout, double span) {
  if (!layout.spacing.is_dated()) return layout.block.empty() ? Indices{} : Indices{layout.block.size()};
  constexpr std::array<double, 3> days{1, 7, 365};
  Indices cycles;
  for (std::size_t cycle = 0; cycle < days.size(); ++cycle) {
    const double length = days[cycle] * seconds_per_day;
    if (layout.spacing.seconds() < length && span + layout.spacing.seconds() >= 2 * length) cycles.push_back(cycle);
  }
  return cycles;
}

Vector values_until(const Observations& observations, TimeIndex last) {
  return Vector::Map(observations.values.data(), static_cast<Eigen::Index>(observations.count_until(last)));
}

void add_covariate_inputs(SeriesLayout& layout, const History& history, TimeIndex last) {
  for (std::size_t number = 0; number < layout.covariates.size(); ++number) {
    const Covariate& covariate = layout.covariates[number];
    if (!layout.input_lags.empty()) {
      if (covariate.known) layout.inputs.push_back({Source::at_target, number});
      for (const std::size_t lag : layout.input_lags) layout.inputs.push_back({Source::delayed, number, lag});
      continue;
    }
    if (layout.changes && covariate.column.levels.empty() &&
        changes_level(values_until(history.covariates[number], last))) {
      layout.inputs.push_back({Source::change, number});
      continue;
    }
    if (covariate.known) layout.inputs.push_back({Source::at_target, number});
    // A known column counts at the origin too: the lags mean something else if that was a holiday.
    layout.inputs.push_back({Source::at_origin, number});
  }
}

void require_rows_for(const SeriesLayout& layout, std::size_t count) {
  if (layout.horizon == 0) throw InputError("series.horizon is 0. Give the number of steps to forecast, at least 1.");
  const std::size_t lag = layout.lags.empty() ? 0 : layout.lags.back();
  if (std::max(lag, layout.horizon) < count && lag + layout.horizon + fewest_series_samples <= count + 1) return;
  throw InputError(
      "The series has {} training rows, too few for series.lags up to {} and series.horizon = {}. Lower "
      "those, or give more rows.",
      count, lag, layout.horizon);
}

// `span` is the number of steps from the first value to the last training row.
void require_columns_to_delay(const SeriesLayout& layout, std::size_t span) {
  if (layout.input_lags.empty()) return;
  if (layout.covariates.empty()) {
    throw InputError("{}, but the series has no other column to learn from. Leave it out.",
                     layout.is_soft_sensor ? "series.lags is 0" : "series.input_lags is set");
  }
  if (layout.input_lags.size() > 1 && layout.input_lags.size() * layout.covariates.size() > most_lags) {
    throw InputError("series.input_lags makes {} features, and the limit is {}. List fewer, as in [1, 2, 4, 8].",
                     layout.input_lags.size() * layout.covariates.size(), most_lags);
  }
  if (span < fewest_series_samples || layout.input_lags.back() > span - fewest_series_samples) {
    throw InputError("The training rows span {} steps, too few for series.input_lags up to {}. Lower it.", span,
                     layout.input_lags.back());
  }
}

}  // namespace

std::vector<SeriesLayout> plan_forms(SeriesLayout layout, const SeriesOptions& options, const History& history,
                                     std::size_t count) {
  const TimeIndex last = history.target.indices[count - 1];
  if (layout.is_soft_sensor && options.form == Form::change) {
    throw InputError(R"(series.form = "change" needs the target's last value, and series.lags is 0. Leave one out.)");
  }
  Indices seasons = layout.is_soft_sensor ? Indices{} : seasons_of(layout, options, history.target, count);
  layout.season = seasons.empty() ? 1 : seasons.front();
  layout.horizon = options.horizon;
  layout.window = options.window;
  layout.lags = chosen_lags(options.lags, "series.lags");
  if (layout.lags.empty() && !layout.is_soft_sensor) layout.lags = default_lags(seasons, layout.horizon, count);
  layout.input_lags = chosen_lags(options.input_lags, "series.input_lags");
  if (layout.input_lags.empty() && layout.is_soft_sensor) layout.input_lags = {1};
  require_rows_for(layout, count);
  require_columns_to_delay(layout, last - history.start() + 1);
  layout.origins_per_target = std::clamp<std::size_t>(wanted_series_samples / count, 1, layout.horizon);

  for (const std::size_t lag : layout.lags) layout.inputs.push_back({Source::lag, lag});
  if (layout.horizon > 1) {
    // Lags count from the origin, so which of them is "this hour yesterday" changes with the step.
    std::erase_if(seasons, [&](std::size_t season) { return layout.lags.front() - 1 + season > layout.lags.back(); });
    for (const std::size_t season : seasons) layout.inputs.push_back({Source::season, season});
    layout.inputs.push_back({Source::step});
  }
  const double span = history.grid.time_of(last) - history.grid.time_of(history.target.indices.front());
  for (const std::size_t cycle : options.calendar ? calendar_cycles(layout, span) : Indices{}) {
    layout.inputs.insert(layout.inputs.end(), {{Source::sine, cycle}, {Source::cosine, cycle}});
  }

  std::vector<SeriesLayout> forms{layout, layout};
  forms.back().changes = true;
  if (options.form || layout.is_soft_sensor) forms.erase(forms.begin() + (options.form == Form::change ? 0 : 1));
  for (SeriesLayout& form : forms) {
    add_covariate_inputs(form, history, last);
    // In differences the first lag is always zero, so it is dropped. If it is the only input it stays, and the model
    // learns the mean change.
    if (form.changes && form.inputs.size() > 1) form.inputs.erase(form.inputs.begin());
  }
  return forms;
}

}  // namespace flockfit::data
