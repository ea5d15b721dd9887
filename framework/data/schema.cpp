#include "data/schema.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "data/samples.hpp"
#include "data/series/layout.hpp"

namespace flockfit::data {
namespace {

/// A read option as JSON holds it: an optional flag is stored as the flag itself.
template <class Value>
Value stored_option(const Value& value) {
  return value;
}

bool stored_option(const std::optional<bool>& value) {
  return value.value_or(false);
}

}  // namespace

Indices column_features(const std::vector<Feature>& features) {
  Indices owners;
  owners.reserve(features.size());
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    std::fill_n(std::back_inserter(owners), features[feature].columns(), feature);
  }
  return owners;
}

void write_feature(const Feature& feature, const std::vector<double>& cells, Matrix& x, std::size_t first) {
  if (feature.levels.empty()) {
    std::ranges::copy(cells, x.col(first).data());
    if (feature.marks_missing) x.col(first + 1) = x.col(first).array().isNaN().cast<double>();
    return;
  }
  for (std::size_t column = 0; column < feature.columns(); ++column) {
    std::ranges::transform(cells, x.col(first + column).data(), [&](double cell) -> double {
      if (!(cell >= 0 && cell < static_cast<double>(feature.levels.size()))) return no_value;
      const auto level = static_cast<std::size_t>(cell);
      return feature.is_coded() ? code_digit(level, column / code_base) == column % code_base : level == column;
    });
  }
}

std::string Feature::column_name(std::size_t column) const {
  if (is_coded()) return fmt::format("{}, digit {}={}", name, column / code_base + 1, column % code_base);
  return !levels.empty() ? name + "=" + levels[column] : column == 0 ? name : name + " is missing";
}

std::vector<std::string> Schema::feature_names() const {
  std::vector<std::string> names;
  names.reserve(features.size());
  for (const Feature& feature : features) names.push_back(feature.name);
  return names;
}

std::string Schema::time_text(double time) const {
  return series->spacing.time_text(time, series->recent.grid.zone);
}

Schema Schema::with_features(const Indices& chosen) const {
  Indices in_order = chosen;
  std::ranges::sort(in_order);
  Schema kept = *this;
  kept.features = picked(features, in_order);
  if (series) kept.series = std::make_shared<const SeriesLayout>(series->with_inputs(in_order));
  return kept;
}

std::vector<KnownColumn> Schema::known_columns() const {
  std::vector<KnownColumn> known;
  for (const Feature& feature : series ? series->time : features) known.push_back({feature.name, feature.type()});
  if (series) {
    for (const Covariate& covariate : series->covariates)
      known.push_back({covariate.column.name, covariate.column.type()});
    for (const std::string& name : series->block) known.push_back({name});
  }
  if (!series || series->block.empty()) {
    known.push_back(
        {target, classes.empty() ? ColumnType::number : ColumnType::category, !series || series->is_soft_sensor});
  }
  return known;
}

void to_json(Json& json, const Feature& feature) {
  json = {{"name", feature.name}, {"type", name_of(feature.type())}};
  if (!feature.levels.empty()) json["levels"] = feature.levels;
  if (feature.marks_missing) json["marks_missing"] = true;
  if (feature.empty_is_zero) json["empty_is_zero"] = true;
}

void from_json(const Json& json, Feature& feature) {
  feature = {json.at("name").get<std::string>(), json.value("levels", std::vector<std::string>{}),
             json.at("type").get<std::string>() == name_of(ColumnType::time), json.value("marks_missing", false),
             json.value("empty_is_zero", false)};
}

void to_json(Json& json, const Schema& schema) {
  json = {{"target", schema.target}, {"features", schema.features}, {"read", Json::object()}};
  ReadOptions read = schema.read;
  list_keys(read, [&]<class Value>(const char* key, const Value& value) {
    if (value != Value{}) json["read"][key] = stored_option(value);
  });
  if (schema.series) json["series"] = *schema.series;
  if (!schema.classes.empty()) json["classes"] = schema.classes;
}

void from_json(const Json& json, Schema& schema) {
  schema = {json.at("target").get<std::string>(), json.at("features").get<std::vector<Feature>>()};
  if (schema.features.empty()) throw InputError("it has no features");
  schema.classes = json.value("classes", std::vector<std::string>{});
  if (schema.classes.size() == 1 || (!schema.classes.empty() && json.contains("series"))) {
    throw InputError("it has one class, or classes in a series");
  }
  const Json& read = json.at("read");
  list_keys(schema.read, [&](const char* key, auto& value) {
    if (read.contains(key)) value = read.at(key).get<decltype(stored_option(value))>();
  });
  if (!json.contains("series")) return;
  schema.series = std::make_shared<const SeriesLayout>(json.at("series").get<SeriesLayout>());
  if (schema.series->inputs.size() != schema.features.size())
    throw InputError("its series does not match its features");
}

}  // namespace flockfit::data
