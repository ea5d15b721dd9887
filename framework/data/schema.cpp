#include "data/schema.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/names.hpp"
#include "data/encoding.hpp"
#include "data/samples.hpp"

namespace flockfit::data {
namespace {

template <class Value>
void write_read_option(Json& json, const char* key, const Value& value) {
  if (!value.empty()) json[key] = value;
}

void write_read_option(Json& json, const char* key, const std::optional<bool>& value) {
  if (value) json[key] = *value;
}

template <class Value>
void load_read_option(const Json& json, Value& value) {
  json.get_to(value);
}

void load_read_option(const Json& json, std::optional<bool>& value) {
  value = json.get<bool>();
}

}  // namespace

Indices column_features(const std::vector<Feature>& features) {
  Indices owners;
  for (std::size_t feature = 0; feature < features.size(); ++feature) {
    owners.insert(owners.end(), features[feature].columns(), feature);
  }
  return owners;
}

bool Schema::is_series() const {
  return false;
}

Schema Schema::keeping(const Indices& chosen) const {
  Indices in_order = chosen;
  std::ranges::sort(in_order);
  Schema kept = *this;
  kept.features = picked(features, in_order);
  return kept;
}

std::vector<KnownColumn> Schema::known_columns() const {
  std::vector<KnownColumn> known;
  known.reserve(features.size() + 1);
  for (const Feature& feature : features) known.push_back({feature.name, feature.type()});
  known.push_back({target, ColumnType::number, true});
  return known;
}

Matrix Schema::encode(const Table& table, Notes& warnings) const {
  return encode_rows(features, table, positions(0, table.rows()), warnings);
}

void to_json(Json& json, const Schema& schema) {
  json = {{"target", schema.target}, {"features", Json::array()}, {"read", Json::object()}};
  for (const Feature& feature : schema.features) {
    Json& entry = json["features"].emplace_back(Json{{"name", feature.name}, {"type", name_of(feature.type())}});
    if (!feature.levels.empty()) entry["levels"] = feature.levels;
  }
  ReadOptions read = schema.read;
  list_keys(read, [&](const char* key, const auto& value) { write_read_option(json["read"], key, value); });
}

void from_json(const Json& json, Schema& schema) {
  schema = {.target = json.at("target").get<std::string>()};
  for (const Json& entry : json.at("features")) {
    schema.features.push_back({entry.at("name").get<std::string>(), entry.value("levels", std::vector<std::string>{}),
                               entry.at("type").get<std::string>() == name_of(ColumnType::time)});
  }
  if (schema.features.empty()) throw InputError("it has no features");
  const Json& read = json.at("read");
  list_keys(schema.read, [&](const char* key, auto& value) {
    if (read.contains(key)) load_read_option(read.at(key), value);
  });
}

}  // namespace flockfit::data
