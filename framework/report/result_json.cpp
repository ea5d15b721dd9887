#include "report/result_json.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/installation.hpp"
#include "base/names.hpp"
#include "report/findings.hpp"
#include "report/json_text.hpp"
#include "report/result_csv.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

Json data_json(const data::Dataset& dataset) {
  return {{"rows", dataset.rows},
          {"train_rows", dataset.train.target_count()},
          {"test_rows", dataset.test.target_count()},
          {"target", dataset.schema.target},
          {"features", dataset.schema.feature_names()},
          {"ordered", dataset.ordered},
          {"split", name_of(dataset.split.kind)},
          {"split_reason", dataset.split.reason}};
}

Json best_json(const FitResult& result) {
  Json best{{"kernel", result.kernel},
            {"parameters", named_json(result.search.parameters)},
            {"features", result.model.schema.feature_names()},
            {"score", result.search.score},
            {"scale", name_of(result.scale)},
            {"formula", split(result.model.formula(), '\n')}};
  if (!result.dataset->form.empty()) best["form"] = result.dataset->form;
  return best;
}

void add_search(Json& document, const SearchResult& search) {
  document["objective"] = search.objective;
  document["optimizer"] = search.optimizer;
  document["evaluations"] = search.evaluations.list.size();
  document["stopped_by"] = name_of(search.stopped_by);
}

Json front_json(const std::vector<FrontPoint>& front) {
  Json points = Json::array();
  for (const FrontPoint& point : front) {
    points.push_back({{"features", point.features},
                      {"score", point.score},
                      {"standard_error", point.standard_error},
                      {"test_rmse", point.test_rmse},
                      {"chosen", point.chosen},
                      {"model", front_model_file(point)}});
  }
  return points;
}

Json outer_json(const std::vector<model::Errors>& folds) {
  Json outer = errors_json(mean_errors(folds));
  for (const model::Errors& fold : folds) outer["folds"].push_back(errors_json(fold));
  return outer;
}

std::string baseline_key(const Baseline& baseline) {
  if (baseline.kind == Baseline::Kind::other_season) return fmt::format("seasonal_naive_{}", baseline.season);
  return name_of(baseline.kind);
}

}  // namespace

Json errors_json(const model::Errors& errors) {
  return {{"rmse", errors.rmse}, {"mae", errors.mae}, {"r2", errors.r2}, {"mape", errors.mape}};
}

void add_baselines(Json& document, std::span<const Baseline> baselines) {
  document["baselines"] = Json::object();
  for (const Baseline& baseline : baselines) document["baselines"][baseline_key(baseline)] = errors_json(baseline.test);
  const Baseline* const best = strongest(baselines);
  document["strongest_baseline"] = best == nullptr ? Json() : Json(baseline_key(*best));
}

Json named_json(std::span<const Named> values) {
  // The names are distinct. An ordered object's own insertion would compare each with all before it.
  Json::object_t object;
  object.reserve(values.size());
  for (const Named& named : values) object.emplace_back(named.name, named.value);
  return object;
}

std::string result_json(const FitResult& result) {
  const Verdict verdict = judge(result);
  Json document{{"version", version()}, {"verdict", verdict.text}};
  document["data"] = data_json(*result.dataset);
  document["best"] = best_json(result);
  add_search(document, result.search);
  document["train"] = errors_json(result.train);
  document["validation"] = errors_json(result.held_out);
  document["validation"]["method"] = name_of(result.held_out_method);
  document["validation"]["rows"] = result.held_out_rows;
  document["validation"]["calibrated"] = result.calibrated;
  document["test"] = result.dataset->test.size() > 0 ? errors_json(result.test) : Json();
  add_baselines(document, result.baselines);
  if (!result.outer.empty()) document["outer"] = outer_json(result.outer);
  document["refitted"] = result.refitted;
  if (!result.approximation.empty()) document["approximation"] = result.approximation;
  if (!result.importance.empty()) document["importance"] = named_json(result.importance);
  if (!result.front.empty()) document["front"] = front_json(result.front);
  if (!result.stability.empty()) document["stability"] = named_json(result.stability);
  document["notes"] = result.notes;
  document["warnings"] = result.warnings;
  if (!verdict.useful) document["warnings"].push_back(verdict.text);
  document["seconds"] = result.seconds;
  return json_text(document);
}

std::string result_json(const ProblemResult& result) {
  Json document{{"version", version()}, {"problem", result.problem}};
  document["best"] = {{"parameters", named_json(result.search.parameters)}, {"score", result.search.score}};
  add_search(document, result.search);
  if (!result.front.items().empty()) document["front_size"] = result.front.items().size();
  if (!result.reference.empty())
    document["hypervolume"] = {{"value", result.hypervolume}, {"reference", result.reference}};
  document["warnings"] = result.warnings;
  document["seconds"] = result.seconds;
  return json_text(document);
}

}  // namespace flockfit::report
