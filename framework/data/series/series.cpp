#include "data/series/series.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t fewest_cases_for_threads = 10'000;

bool is_usable_within(const SeriesLayout& layout, const History& history, TimeIndex origin,
                      std::size_t history_needed) {
  const auto has_half = [&](const Observations& column, const Indices& lags) {
    const auto is_present = [&](std::size_t lag) { return column.has(origin + 1 - static_cast<TimeIndex>(lag)); };
    return 2 * std::ranges::count_if(lags, is_present) >= std::ssize(lags);
  };
  const TimeIndex first = origin + 1 - static_cast<TimeIndex>(history_needed);
  if (layout.is_soft_sensor) {
    if (first < history.start()) return false;
    for (std::size_t k = 0; k < layout.covariates.size(); ++k) {
      if (layout.covariates[k].can_be_missing() && has_half(history.covariates[k], layout.input_lags)) return true;
    }
    return std::ranges::none_of(layout.covariates, &Covariate::can_be_missing);
  }
  const Observations& target = history.target;
  return first >= target.indices.front() && target.has(base_of(layout, origin)) && has_half(target, layout.lags);
}

// The target `steps` before this index by the local clock. The clock change is ignored if it would lead past the base
// or before the history.
double value_before(const History& history, TimeIndex index, std::size_t steps, TimeIndex base) {
  const TimeIndex plain = index - static_cast<TimeIndex>(steps);
  const TimeIndex moved = history.grid.before(index, static_cast<TimeIndex>(steps));
  return history.target.interpolated(moved > base || moved < history.target.indices.front() ? plain : moved);
}

// The latest known value that lies a multiple of `season` steps before the forecast's target.
double seasonal_value(const SeriesLayout& layout, const History& history, const ForecastCase& forecast,
                      std::size_t season) {
  const std::size_t distance = forecast.step + layout.lags.front() - 1;
  const TimeIndex base = base_of(layout, forecast.origin);
  if (season == 1) return history.target.interpolated(base);
  return value_before(history, forecast.target(), (distance + season - 1) / season * season, base);
}

double wave_value(const Input& input, const History& history, TimeIndex index) {
  const Spacing& spacing = history.grid.spacing;
  const double phase =
      spacing.is_dated()
          ? phase_of(history.grid.zone.to_local(history.grid.time_of(index)), static_cast<Cycle>(input.number), spacing)
          : static_cast<double>(index % static_cast<TimeIndex>(input.number)) / static_cast<double>(input.number);
  const double angle = 2 * std::numbers::pi * phase;
  const double value = input.source == Source::sine ? std::sin(angle) : std::cos(angle);
  // Twice a day the sine is zero but for rounding, which scaling would blow up into a feature.
  return std::abs(value) < 1e-12 ? 0 : value;
}

double covariate_value(const Input& input, const SeriesLayout& layout, const Observations& observations,
                       const ForecastCase& forecast) {
  // An analyzer's values may arrive late, but those of the other sensors do not. So these count from the origin.
  if (input.source == Source::delayed)
    return observations.latest(forecast.origin + 1 - static_cast<TimeIndex>(input.lag));
  const double ahead = observations.has(forecast.target()) ? observations.latest(forecast.target()) : no_value;
  if (input.source == Source::at_target) return ahead;
  const TimeIndex base = base_of(layout, forecast.origin);
  if (input.source == Source::at_origin) return observations.latest(base);
  if (!layout.covariates[input.number].known) return observations.latest(base) - observations.latest(base - 1);
  return ahead - observations.latest(base);
}

double input_value(const Input& input, const SeriesLayout& layout, const History& history, const ForecastCase& forecast,
                   double offset) {
  switch (input.source) {
    case Source::lag:
      return value_before(history, forecast.origin + 1, input.number, base_of(layout, forecast.origin)) - offset;
    case Source::season:
      return seasonal_value(layout, history, forecast, input.number) - offset;
    case Source::step:
      return static_cast<double>(forecast.step);
    case Source::sine:
    case Source::cosine:
      return wave_value(input, history, forecast.target());
    default:
      return covariate_value(input, layout, history.covariates[input.number], forecast);
  }
}

constexpr std::size_t most_test_forecasts = 250'000;

// A stride that shares a factor with the season would start every forecast at the same few hours. One beyond the
// horizon would leave values without a forecast.
std::size_t origin_stride(const SeriesLayout& layout, std::size_t values) {
  std::size_t stride = std::min(values * layout.horizon / most_test_forecasts + 1, layout.horizon);
  while (stride < layout.horizon && std::gcd(stride, layout.season) > 1) ++stride;
  while (std::gcd(stride, layout.season) > 1) --stride;
  return stride;
}

void warn_of_known_leaks(const Dataset& levels, Notes& warnings) {
  const std::vector<Input>& inputs = levels.schema.series->inputs;
  Indices known = positions(0, inputs.size());
  std::erase_if(known, [&](std::size_t feature) { return inputs[feature].source != Source::at_target; });
  warn_of_leaks(levels.schema.features, known, levels.train, warnings);
}

std::size_t targets_among(const std::vector<ForecastCase>& cases) {
  std::size_t count = 0;
  for (std::size_t place = 0; place < cases.size(); ++place)
    count += place == 0 || cases[place].target() != cases[place - 1].target();
  return count;
}

}  // namespace

bool is_usable_origin(const SeriesLayout& layout, const History& history, TimeIndex origin) {
  return is_usable_within(layout, history, origin, layout.history_needed());
}

std::vector<ForecastCase> training_cases(const SeriesLayout& layout, const History& history, std::size_t first,
                                         std::size_t end) {
  const std::size_t history_needed = layout.history_needed();
  const std::size_t count = layout.origins_per_target;
  std::vector<ForecastCase> cases;
  cases.reserve((end - first) * count);
  for (std::size_t place = first; place < end; ++place) {
    const TimeIndex index = history.target.indices[place];
    // Fibonacci hashing picks the lead times, so that they are not correlated with the position in any season.
    const std::uint64_t turn = (static_cast<std::uint64_t>(index) * 0x9e3779b97f4a7c15 >> 32) * layout.horizon >> 32;
    for (std::size_t share = count; share-- > 0;) {
      const std::size_t step = (turn + share * layout.horizon) / count + 1;
      const TimeIndex origin = index - static_cast<TimeIndex>(step);
      if (is_usable_within(layout, history, origin, history_needed)) cases.push_back({origin, step});
    }
  }
  return cases;
}

std::vector<ForecastCase> test_cases(const SeriesLayout& layout, const History& history, std::size_t first,
                                     std::size_t end, TimeIndex first_origin, std::size_t stride) {
  const std::size_t history_needed = layout.history_needed();
  std::vector<ForecastCase> cases;
  for (std::size_t place = first; place < end; ++place) {
    const TimeIndex index = history.target.indices[place];
    const auto skip = static_cast<TimeIndex>(stride);
    const TimeIndex lead = std::max<TimeIndex>(index - static_cast<TimeIndex>(layout.horizon) - first_origin, 0);
    for (TimeIndex origin = first_origin + (lead + skip - 1) / skip * skip; origin < index; origin += skip) {
      if (is_usable_within(layout, history, origin, history_needed))
        cases.push_back({origin, static_cast<std::size_t>(index - origin)});
    }
  }
  return cases;
}

std::vector<NaiveForecast> naive_forecasts(const SeriesLayout& layout, const History& history,
                                           const std::vector<ForecastCase>& cases) {
  if (layout.is_soft_sensor) return {};
  const auto repeating = [&](std::size_t season) {
    Vector predicted(cases.size());
    std::ranges::transform(cases, predicted.data(), [&](const ForecastCase& forecast) {
      return seasonal_value(layout, history, forecast, season);
    });
    return NaiveForecast{season, std::move(predicted)};
  };
  std::vector<NaiveForecast> forecasts{repeating(1), repeating(layout.season)};
  for (const std::size_t season : plausible_seasons(layout.spacing, layout.block.size())) {
    if (season != layout.season) forecasts.push_back(repeating(season));
  }
  return forecasts;
}

void write_inputs(const Schema& schema, const History& history, std::span<const ForecastCase> cases, Matrix& x,
                  Vector& offsets) {
  const SeriesLayout& layout = *schema.series;
  const std::size_t count = cases.size();
  const auto columns_before = [&](std::size_t feature) {
    return std::transform_reduce(schema.features.begin(), schema.features.begin() + feature, std::size_t{0},
                                 std::plus{}, std::mem_fn(&Feature::columns));
  };
  x.resize(count, columns_before(schema.features.size()));
  offsets.resize(count);
  for (std::size_t sample = 0; sample < count; ++sample)
    offsets[sample] = layout.changes ? history.target.latest(base_of(layout, cases[sample].origin)) : 0;

  parallel_blocks(layout.inputs.size(), count >= fewest_cases_for_threads ? 1 : layout.inputs.size() + 1,
                  [&](std::size_t first, std::size_t size) {
                    std::size_t column = columns_before(first);
                    for (std::size_t k = first; k < first + size; column += schema.features[k++].columns()) {
                      double* const cells = x.col(column).data();
                      for (std::size_t sample = 0; sample < count; ++sample)
                        cells[sample] = input_value(layout.inputs[k], layout, history, cases[sample], offsets[sample]);
                      const Feature& feature = schema.features[k];
                      if (!feature.levels.empty() || feature.marks_missing)
                        write_feature(feature, {cells, cells + count}, x, column);
                    }
                  });
}

Samples samples_of(const Schema& schema, const History& history, std::span<const ForecastCase> cases) {
  Samples samples{.y = Vector(cases.size())};
  write_inputs(schema, history, cases, samples.x, samples.offset);
  for (std::size_t sample = 0; sample < cases.size(); ++sample) {
    const ForecastCase& forecast = cases[sample];
    const bool observed = history.target.has(forecast.target());
    const std::size_t place = history.target.count_until(forecast.target()) - 1;
    samples.y(sample, 0) = observed ? history.target.values[place] - samples.offset[sample] : no_value;
    samples.rows.push_back(observed ? history.rows[place] : 0);
    samples.times.push_back(history.grid.time_of(forecast.target()));
    samples.origins.push_back(history.grid.time_of(forecast.origin));
    samples.steps.push_back(forecast.step);
  }
  return samples;
}

bool changes_level(const Vector& values) {
  const Eigen::Index third = values.size() / 3;
  return third > 0 && std::abs(values.tail(third).mean() - values.head(third).mean()) >
                          1.5 * std::sqrt((values.array() - values.mean()).square().mean());
}

std::vector<Dataset> series_datasets(const Series& series, std::size_t first, std::size_t cut, std::size_t end) {
  const SeriesLayout& layout = *series.forms.front().series;
  const Observations& target = series.history.target;
  const std::size_t stride = origin_stride(layout, end - cut);
  const std::vector<ForecastCase> train = training_cases(layout, series.history, first, cut);
  const std::vector<ForecastCase> test = test_cases(layout, series.history, cut, end, target.indices[cut - 1], stride);
  if (train.size() < 2) {
    throw InputError(
        "The series' gaps leave no rows with their lags, at a spacing of {}. Use fewer series.lags, or "
        "remove the time column to take the rows in their order.",
        layout.spacing.text());
  }
  Dataset shared{.rows = end - first,
                 .ordered = true,
                 .naive = naive_forecasts(layout, series.history, test),
                 .notes = series.notes,
                 .warnings = series.warnings};
  if (stride > 1)
    shared.notes.push_back(fmt::format("The test period is long, so forecasts start at one origin in {}.", stride));
  if (const std::size_t skipped = end - cut - targets_among(test); skipped > 0) {
    shared.notes.push_back(
        fmt::format("{} after a gap had too little history for a forecast.", counted(skipped, "test value")));
  }
  std::vector<Dataset> datasets(series.forms.size(), shared);
  for (std::size_t form = 0; form < datasets.size(); ++form) {
    Dataset& dataset = datasets[form];
    dataset.schema = with_recent_history(series.forms[form], series.history, cut);
    dataset.form = dataset.schema.series->changes ? "change" : "level";
    dataset.train = samples_of(dataset.schema, series.history, train);
    dataset.test = samples_of(dataset.schema, series.history, test);
  }
  warn_of_known_leaks(datasets.front(), shared.warnings);
  for (Dataset& dataset : datasets) dataset.warnings = shared.warnings;
  return datasets;
}

}  // namespace flockfit::data
