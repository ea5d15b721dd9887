#include "data/series/layout.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <optional>

#include "base/error.hpp"

namespace flockfit::data {

TimeIndex History::start() const {
  TimeIndex first = target.size() > 0 ? target.indices.front() : std::numeric_limits<TimeIndex>::max();
  for (const Observations& column : covariates) {
    if (column.size() > 0) first = std::min(first, column.indices.front());
  }
  return first;
}

SeriesLayout SeriesLayout::with_inputs(const Indices& chosen) const {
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

History SeriesLayout::recent_history(const History& history, TimeIndex last, std::size_t steps) const {
  // At least 12 values are kept, so that a file without times can be matched against them.
  const auto span = static_cast<TimeIndex>(std::max<std::size_t>(history_needed() + horizon, 12));
  // Where the clock goes back, lags by the local clock reach an hour further.
  const TimeIndex margin =
      history.grid.zone.empty() ? 0 : std::min(span, static_cast<TimeIndex>(3600 / spacing.seconds()));
  const TimeIndex first = last - span - margin;
  History memory{.grid = history.grid, .target = history.target.slice(first, last)};
  for (const Observations& observations : history.covariates)
    memory.covariates.push_back(observations.slice(first, last + static_cast<TimeIndex>(steps)));
  return memory;
}

std::size_t SeriesLayout::history_needed() const {
  std::size_t steps = std::max(lags.empty() ? 1 : lags.back(), input_lags.empty() ? 1 : input_lags.back());
  for (const Input& input : inputs) {
    if (input.source == Source::season) steps = std::max(steps, lags.front() - 1 + input.number);
  }
  return steps;
}

TimeIndex SeriesLayout::last_origin(const History& history) const {
  std::optional<TimeIndex> last;
  const auto consider = [&](const Observations& column) {
    if (column.size() > 0) last = std::max(last, std::optional(column.indices.back()));
  };
  consider(history.target);
  for (std::size_t k = 0; is_soft_sensor && k < covariates.size(); ++k) {
    if (!covariates[k].known && covariates[k].can_be_missing()) consider(history.covariates[k]);
  }
  if (!last)
    throw InputError("No value in the history shows where its past ends. `predict` gives a value for each row.");
  return *last;
}

Schema with_recent_history(Schema schema, const History& history, std::size_t count) {
  SeriesLayout layout = *schema.series;
  layout.recent = layout.recent_history(history, history.target.indices[count - 1]);
  schema.series = std::make_shared<const SeriesLayout>(std::move(layout));
  return schema;
}

Feature feature_of(const Input& input, const SeriesLayout& layout, const std::string& target) {
  if (input.is_covariate()) {
    Feature feature = layout.covariates[input.number].column;
    if (input.source == Source::change) feature.name += " change";
    if (input.source == Source::at_origin) feature.name += " lag 1";
    if (input.source == Source::delayed) feature.name += fmt::format(" lag {}", input.lag);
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
