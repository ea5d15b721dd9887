#include "data/series/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "data/samples.hpp"

namespace flockfit::data {

SeriesLayout SeriesLayout::keeping(const Indices& chosen) const {
  SeriesLayout kept = *this;
  kept.inputs = picked(inputs, chosen);
  Indices needed;
  for (Input& input : kept.inputs) {
    if (!input.is_covariate()) continue;
    const std::size_t place = std::ranges::find(needed, input.number) - needed.begin();
    if (place == needed.size()) needed.push_back(input.number);
    input.number = place;
  }
  kept.covariates = picked(covariates, needed);
  kept.recent.covariates = picked(recent.covariates, needed);
  return kept;
}

History SeriesLayout::memory_of(const History& history, Slot last, std::size_t steps) const {
  // With a few values at least, by which a file without times can be seen to repeat them.
  const auto span = static_cast<Slot>(std::max<std::size_t>(reach() + horizon, 12));
  // Where the clock goes back, lags by the local clock reach an hour further.
  const Slot margin = history.grid.zone.empty() ? 0 : std::min(span, static_cast<Slot>(3600 / spacing.seconds()));
  const Slot first = last - span - margin;
  History memory{.grid = history.grid, .target = history.target.covering(first, last)};
  for (const Track& track : history.covariates)
    memory.covariates.push_back(track.covering(first, last + static_cast<Slot>(steps)));
  return memory;
}

std::size_t SeriesLayout::reach() const {
  std::size_t steps = lags.back();
  for (const Input& input : inputs) {
    if (input.source == Source::season) steps = std::max(steps, lags.front() - 1 + input.number);
  }
  return steps;
}

Schema remembering(Schema schema, const History& history, std::size_t count) {
  SeriesLayout layout = *schema.series;
  layout.recent = layout.memory_of(history, history.target.slots[count - 1]);
  schema.series = std::make_shared<const SeriesLayout>(std::move(layout));
  return schema;
}

Feature feature_of(const Input& input, const SeriesLayout& layout, const std::string& target) {
  if (input.is_covariate()) {
    Feature feature = layout.covariates[input.number].column;
    if (input.source != Source::at_target) feature.name += input.source == Source::drift ? " change" : " lag 1";
    return feature;
  }
  if (input.source == Source::step) return {"forecast step"};
  if (input.source == Source::sine || input.source == Source::cosine) {
    constexpr std::array<std::string_view, 3> cycles{"hour", "weekday", "day of year"};
    return {fmt::format("{} {}", cycles[layout.spacing.is_dated() ? input.number : 0],
                        input.source == Source::sine ? "sine" : "cosine")};
  }
  return {fmt::format("{} {} {}{}", target, input.source == Source::lag ? "lag" : "season", input.number,
                      layout.changes ? fmt::format(" less lag {}", layout.lags.front()) : "")};
}

}  // namespace flockfit::data
