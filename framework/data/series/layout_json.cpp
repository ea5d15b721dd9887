#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "data/series/layout.hpp"
#include "data/times.hpp"

namespace flockfit::data {
namespace {

// Far above any real series, and far enough below overflow for sums of them.
constexpr std::size_t most_stored_steps = 100'000'000;

Json observations_json(const Observations& observations) {
  return {{"slots", observations.indices}, {"values", observations.values}};
}

void require_of_series(bool holds, std::string_view key) {
  if (!holds) throw InputError("the value of '{}' in its series is impossible", key);
}

Observations stored_observations(const Json& json, std::size_t levels) {
  Observations observations{json.at("slots").get<std::vector<TimeIndex>>(),
                            json.at("values").get<std::vector<double>>()};
  const auto is_near = [](TimeIndex index) { return std::abs(static_cast<double>(index)) < 1e15; };
  require_of_series(
      observations.indices.size() == observations.values.size() && std::ranges::all_of(observations.indices, is_near) &&
          std::ranges::adjacent_find(observations.indices, std::greater_equal{}) == observations.indices.end(),
      "slots");
  const auto is_level = [&](double value) {
    return levels == 0 || (value >= 0 && value < static_cast<double>(levels));
  };
  require_of_series(std::ranges::all_of(observations.values, is_level), "values");
  return observations;
}

std::size_t stored_steps(const Json& json, std::string_view key) {
  const auto steps = json.get<double>();
  require_of_series(steps >= 1 && steps <= most_stored_steps, key);
  return static_cast<std::size_t>(steps);
}

Input stored_input(const Json& json, const SeriesLayout& layout) {
  Input input{value_named<Source>(json.at("source").get<std::string>()), json.at("number").get<std::size_t>()};
  const bool is_wave = input.source == Source::sine || input.source == Source::cosine;
  if (input.source == Source::delayed) {
    input.lag = stored_steps(json.at("lag"), "inputs");
    require_of_series(std::ranges::binary_search(layout.input_lags, input.lag), "inputs");
  }
  const bool needs_base =
      input.source != Source::delayed && input.source != Source::at_target && input.source != Source::step && !is_wave;
  require_of_series(!needs_base || !layout.is_soft_sensor, "inputs");
  if (input.is_covariate()) {
    require_of_series(input.number < layout.covariates.size(), "inputs");
  } else if (is_wave && layout.spacing.is_dated()) {
    require_of_series(input.number <= static_cast<std::size_t>(Cycle::year), "inputs");
  } else if (input.source != Source::step) {
    require_of_series(input.number >= 1 && input.number <= most_stored_steps, "inputs");
  }
  return input;
}

OpeningHours stored_hours(const Json& json, const Spacing& spacing) {
  OpeningHours hours{json.at("phase").get<double>(), json.at("steps").get<std::vector<TimeIndex>>(),
                     json.at("weekdays").get<std::vector<TimeIndex>>()};
  const auto rise_below = [](const std::vector<TimeIndex>& places, double end) {
    return !places.empty() && places.front() >= 0 && static_cast<double>(places.back()) < end &&
           std::ranges::adjacent_find(places, std::greater_equal{}) == places.end();
  };
  require_of_series(spacing.unit == TimeUnit::second && spacing.size >= 1 && spacing.size <= seconds_per_day &&
                        hours.phase >= 0 && hours.phase <= spacing.size &&
                        rise_below(hours.steps, seconds_per_day / spacing.size) && rise_below(hours.weekdays, 7),
                    "open");
  return hours;
}

TimeZone stored_zone(const Json& json) {
  constexpr double largest_offset = 5 * seconds_per_day;
  TimeZone zone;
  for (const Json& entry : json) {
    const TimeZone::Change change{entry.at(0).get<double>(), entry.at(1).get<double>()};
    require_of_series(
        std::abs(change.offset) < largest_offset && (zone.empty() || change.time > zone.changes.back().time),
        "offsets");
    zone.changes.push_back(change);
  }
  return zone;
}

}  // namespace

void to_json(Json& json, const SeriesLayout& layout) {
  json = {{"time", layout.time},
          {"block", layout.block},
          {"unit", name_of(layout.spacing.unit)},
          {"spacing", layout.spacing.size},
          {"anchor", layout.recent.grid.anchor},
          {"lags", layout.lags},
          {"horizon", layout.horizon},
          {"season", layout.season},
          {"origins_per_target", layout.origins_per_target},
          {"window", layout.window},
          {"changes", layout.changes},
          {"recent", observations_json(layout.recent.target)},
          {"covariates", Json::array()},
          {"inputs", Json::array()}};
  if (!layout.input_lags.empty()) json["input_lags"] = layout.input_lags;
  if (layout.keeps_offsets) json["offsets"] = Json::array();
  for (const TimeZone::Change& change : layout.recent.grid.zone.changes)
    json["offsets"].push_back({change.time, change.offset});
  if (layout.spacing.is_local) json["local"] = true;
  if (const OpeningHours& hours = layout.spacing.hours; hours.ever_closes()) {
    json["open"] = {{"phase", hours.phase}, {"steps", hours.steps}, {"weekdays", hours.weekdays}};
  }
  for (std::size_t place = 0; place < layout.covariates.size(); ++place) {
    json["covariates"].push_back({{"column", layout.covariates[place].column},
                                  {"known", layout.covariates[place].known},
                                  {"recent", observations_json(layout.recent.covariates[place])}});
  }
  for (const Input& input : layout.inputs) {
    json["inputs"].push_back({{"source", name_of(input.source)}, {"number", input.number}});
    if (input.source == Source::delayed) json["inputs"].back()["lag"] = input.lag;
  }
}

void from_json(const Json& json, SeriesLayout& layout) {
  layout = {.time = json.at("time").get<std::vector<Feature>>(),
            .block = json.at("block").get<std::vector<std::string>>(),
            .spacing = {value_named<TimeUnit>(json.at("unit").get<std::string>()), json.at("spacing").get<double>()},
            .horizon = stored_steps(json.at("horizon"), "horizon"),
            .season = stored_steps(json.at("season"), "season"),
            .origins_per_target = stored_steps(json.at("origins_per_target"), "origins_per_target"),
            .window = json.at("window").get<std::size_t>(),
            .changes = json.at("changes").get<bool>()};
  for (const Json& lag : json.at("lags")) layout.lags.push_back(stored_steps(lag, "lags"));
  for (const Json& lag : json.value("input_lags", Json::array()))
    layout.input_lags.push_back(stored_steps(lag, "input_lags"));
  layout.is_soft_sensor = layout.lags.empty();
  require_of_series(std::ranges::is_sorted(layout.input_lags), "input_lags");
  require_of_series(
      layout.is_soft_sensor ? !layout.input_lags.empty() && !layout.changes : std::ranges::is_sorted(layout.lags),
      "lags");
  require_of_series(layout.spacing.size > 0 && (layout.spacing.unit != TimeUnit::month || layout.spacing.size <= 1200),
                    "spacing");
  require_of_series(layout.origins_per_target <= layout.horizon, "origins_per_target");
  layout.keeps_offsets = json.contains("offsets");
  layout.spacing.is_local = json.value("local", false);
  if (json.contains("open")) layout.spacing.hours = stored_hours(json.at("open"), layout.spacing);
  layout.recent = {{layout.spacing, json.at("anchor").get<double>(), stored_zone(json.value("offsets", Json::array()))},
                   stored_observations(json.at("recent"), 0)};
  require_of_series(layout.recent.grid.zone.empty() || (layout.spacing.is_dated() && layout.spacing.size > 1e-9),
                    "offsets");
  require_of_series(!layout.spacing.is_dated() || std::abs(layout.recent.grid.anchor) < 1e12, "anchor");
  require_of_series(layout.recent.target.size() > 0, "recent");
  for (const Json& entry : json.at("covariates")) {
    layout.covariates.push_back({entry.at("column").get<Feature>(), entry.at("known").get<bool>()});
    layout.recent.covariates.push_back(
        stored_observations(entry.at("recent"), layout.covariates.back().column.levels.size()));
  }
  for (const Json& entry : json.at("inputs")) layout.inputs.push_back(stored_input(entry, layout));
}

}  // namespace flockfit::data
