#include "data/series/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/parallel.hpp"
#include "data/series/seasons.hpp"

namespace flockfit::data {
namespace {

constexpr std::size_t fewest_leaps_for_threads = 10'000;

bool is_usable_within(const SeriesLayout& layout, const Track& target, Slot origin, std::size_t reach) {
  if (origin + 1 - static_cast<Slot>(reach) < target.slots.front() || !target.has(base_of(layout, origin)))
    return false;
  const auto is_present = [&](std::size_t lag) { return target.has(origin + 1 - static_cast<Slot>(lag)); };
  return 2 * std::ranges::count_if(layout.lags, is_present) >= std::ssize(layout.lags);
}

// The target so many steps before this slot. A clock change moves that neither past the base nor out of the history.
double value_before(const History& history, Slot slot, std::size_t steps, Slot base) {
  const Slot plain = slot - static_cast<Slot>(steps);
  const Slot moved = history.grid.before(slot, static_cast<Slot>(steps));
  return history.target.bridged(moved > base || moved < history.target.slots.front() ? plain : moved);
}

// The latest usable value that lies a multiple of `season` steps before the leap's target.
double seasonal_value(const SeriesLayout& layout, const History& history, const Leap& leap, std::size_t season) {
  const std::size_t distance = leap.step + layout.lags.front() - 1;
  const Slot base = base_of(layout, leap.origin);
  if (season == 1) return history.target.bridged(base);
  return value_before(history, leap.target(), (distance + season - 1) / season * season, base);
}

double wave_value(const Input& input, const History& history, Slot slot) {
  const Spacing& spacing = history.grid.spacing;
  const double phase =
      spacing.is_dated()
          ? phase_of(history.grid.zone.to_local(history.grid.time_of(slot)), static_cast<Cycle>(input.number), spacing)
          : static_cast<double>(slot % static_cast<Slot>(input.number)) / static_cast<double>(input.number);
  const double angle = 2 * std::numbers::pi * phase;
  const double value = input.source == Source::sine ? std::sin(angle) : std::cos(angle);
  // Twice a day the sine is zero but for rounding, which scaling would blow up into a feature.
  return std::abs(value) < 1e-12 ? 0 : value;
}

double covariate_value(const Input& input, const SeriesLayout& layout, const Track& track, const Leap& leap) {
  const Slot base = base_of(layout, leap.origin);
  if (input.source == Source::at_origin) return track.latest(base);
  if (!layout.covariates[input.number].known) return track.latest(base) - track.latest(base - 1);
  const double ahead = track.has(leap.target()) ? track.latest(leap.target()) : no_value;
  return input.source == Source::drift ? ahead - track.latest(base) : ahead;
}

double input_value(const Input& input, const SeriesLayout& layout, const History& history, const Leap& leap,
                   double offset) {
  switch (input.source) {
    case Source::lag:
      return value_before(history, leap.origin + 1, input.number, base_of(layout, leap.origin)) - offset;
    case Source::season:
      return seasonal_value(layout, history, leap, input.number) - offset;
    case Source::step:
      return static_cast<double>(leap.step);
    case Source::sine:
    case Source::cosine:
      return wave_value(input, history, leap.target());
    default:
      return covariate_value(input, layout, history.covariates[input.number], leap);
  }
}

}  // namespace

bool is_usable_origin(const SeriesLayout& layout, const Track& target, Slot origin) {
  return is_usable_within(layout, target, origin, layout.reach());
}

std::vector<Leap> training_leaps(const SeriesLayout& layout, const Track& target, std::size_t first, std::size_t end) {
  const std::size_t reach = layout.reach();
  const std::size_t count = layout.origins_per_target;
  std::vector<Leap> leaps;
  leaps.reserve((end - first) * count);
  for (std::size_t place = first; place < end; ++place) {
    const Slot slot = target.slots[place];
    // Multiples of the golden ratio fall in step with no season, so each hour of the day meets each step as often.
    const std::uint64_t turn = (static_cast<std::uint64_t>(slot) * 0x9e3779b97f4a7c15 >> 32) * layout.horizon >> 32;
    for (std::size_t share = count; share-- > 0;) {
      const std::size_t step = (turn + share * layout.horizon) / count + 1;
      const Slot origin = slot - static_cast<Slot>(step);
      if (is_usable_within(layout, target, origin, reach)) leaps.push_back({origin, step});
    }
  }
  return leaps;
}

std::vector<Leap> test_leaps(const SeriesLayout& layout, const Track& target, std::size_t first, std::size_t end,
                             Slot first_origin, std::size_t stride) {
  const std::size_t reach = layout.reach();
  std::vector<Leap> leaps;
  for (std::size_t place = first; place < end; ++place) {
    const Slot slot = target.slots[place];
    const auto skip = static_cast<Slot>(stride);
    const Slot lead = std::max<Slot>(slot - static_cast<Slot>(layout.horizon) - first_origin, 0);
    for (Slot origin = first_origin + (lead + skip - 1) / skip * skip; origin < slot; origin += skip) {
      if (is_usable_within(layout, target, origin, reach))
        leaps.push_back({origin, static_cast<std::size_t>(slot - origin)});
    }
  }
  return leaps;
}

std::vector<NaiveForecast> naive_forecasts(const SeriesLayout& layout, const History& history,
                                           const std::vector<Leap>& leaps) {
  const auto repeating = [&](std::size_t season) {
    Vector predicted(leaps.size());
    std::ranges::transform(leaps, predicted.data(),
                           [&](const Leap& leap) { return seasonal_value(layout, history, leap, season); });
    return NaiveForecast{season, std::move(predicted)};
  };
  std::vector<NaiveForecast> forecasts{repeating(1), repeating(layout.season)};
  for (const std::size_t season : plausible_seasons(layout.spacing, layout.block.size())) {
    if (season != layout.season) forecasts.push_back(repeating(season));
  }
  return forecasts;
}

Samples samples_of(const Schema& schema, const History& history, std::span<const Leap> leaps) {
  const SeriesLayout& layout = *schema.series;
  const std::size_t count = leaps.size();
  Samples samples{
      .x = Matrix(count, column_features(schema.features).size()), .y = Vector(count), .offset = Vector(count)};
  for (std::size_t sample = 0; sample < count; ++sample) {
    const Leap& leap = leaps[sample];
    const bool observed = history.target.has(leap.target());
    const std::size_t place = history.target.count_until(leap.target()) - 1;
    samples.offset[sample] = layout.changes ? history.target.latest(base_of(layout, leap.origin)) : 0;
    samples.y(sample, 0) = observed ? history.target.values[place] - samples.offset[sample] : no_value;
    samples.rows.push_back(observed ? history.rows[place] : 0);
    samples.times.push_back(history.grid.time_of(leap.target()));
    samples.origins.push_back(history.grid.time_of(leap.origin));
    samples.steps.push_back(leap.step);
  }
  const Indices owners = column_features(schema.features);
  const auto fill_feature = [&](std::size_t feature) {
    std::vector<double> cells(count);
    for (std::size_t sample = 0; sample < count; ++sample) {
      cells[sample] = input_value(layout.inputs[feature], layout, history, leaps[sample], samples.offset[sample]);
    }
    write_feature(schema.features[feature], cells, samples.x,
                  std::ranges::lower_bound(owners, feature) - owners.begin());
  };
  if (count >= fewest_leaps_for_threads) {
    parallel_for(layout.inputs.size(), fill_feature);
  } else {
    for (std::size_t feature = 0; feature < layout.inputs.size(); ++feature) fill_feature(feature);
  }
  return samples;
}

}  // namespace flockfit::data
