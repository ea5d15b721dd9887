#include "report/result_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/names.hpp"

namespace flockfit::report {
namespace {

std::string baseline_key(const Baseline& baseline) {
  if (baseline.kind == Baseline::Kind::other_season) return fmt::format("seasonal_naive_{}", baseline.season);
  return name_of(baseline.kind);
}

}  // namespace

std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json errors_json(const std::optional<model::Errors>& errors) {
  if (!errors) return nullptr;
  if (const auto& classes = errors->classes) {
    return {{"accuracy", classes->accuracy},
            {"balanced_accuracy", classes->balanced_accuracy},
            {"log_loss", classes->log_loss},
            {"auc", classes->auc}};
  }
  return {{"rmse", errors->rmse}, {"mae", errors->mae}, {"r2", errors->r2}, {"mape", errors->mape}};
}

Json named_json(std::span<const Named> values) {
  // The names are distinct, so they are appended. Inserting by key would take quadratic time in an ordered object.
  Json::object_t object;
  object.reserve(values.size());
  for (const Named& named : values) object.emplace_back(named.name, named.value);
  return object;
}

Json data_json(const data::Dataset& dataset) {
  return data_json(dataset.schema, dataset.rows, dataset.train.target_count(), dataset.test.target_count(),
                   dataset.ordered, dataset.split);
}

Json data_json(const data::Schema& schema, std::size_t rows, std::size_t train_rows, std::size_t test_rows,
               bool ordered, const data::Split& split) {
  return {{"rows", rows},
          {"train_rows", train_rows},
          {"test_rows", test_rows},
          {"target", schema.target},
          {"features", schema.feature_names()},
          {"ordered", ordered},
          {"split", name_of(split.kind)},
          {"split_reason", split.reason}};
}

void add_search(Json& document, const SearchResult& search) {
  document["objective"] = search.objective;
  document["optimizer"] = search.optimizer;
  document["evaluations"] = search.evaluations.list.size();
  document["stopped_by"] = name_of(search.stopped_by);
}

void add_baselines(Json& document, std::span<const Baseline> baselines) {
  document["baselines"] = Json::object();
  for (const Baseline& baseline : baselines) document["baselines"][baseline_key(baseline)] = errors_json(baseline.test);
  const Baseline* const best = strongest(baselines);
  document["strongest_baseline"] = best == nullptr ? Json() : Json(baseline_key(*best));
}

void add_remarks(Json& document, const Notes& notes, const Notes& warnings, const Verdict& verdict) {
  document["notes"] = notes;
  document["warnings"] = warnings;
  if (!verdict.useful) document["warnings"].push_back(verdict.text);
}

}  // namespace flockfit::report
