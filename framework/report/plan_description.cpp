#include "report/plan_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

#include "base/names.hpp"
#include "report/findings.hpp"
#include "report/json_text.hpp"
#include "report/result_csv.hpp"

namespace flockfit::report {
namespace {

std::string toml_comment(std::string line) {
  std::ranges::replace_if(
      line, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  return "# " + line + "\n";
}

std::string plan_comments(const PlanDescription& plan) {
  if (!plan.fit) return "";
  const data::Dataset& dataset = plan.fit->dataset();
  std::string text = toml_comment("Target: " + dataset.schema.target);
  text += toml_comment("Features: " + join(dataset.schema.feature_names(), ", "));
  text += toml_comment(fmt::format("Rows: {} for training, {} for the test{}", dataset.train.target_count(),
                                   dataset.test.target_count(), dataset.ordered ? ", in time order" : ""));
  text += toml_comment("Split: " + dataset.split.reason);
  for (const tune::Trial& trial : plan.fit->trials) {
    text += toml_comment("Parameters for " + trial.name + ":");
    for (const host::Parameter& parameter : trial.design.parameters.flat()) {
      text += toml_comment(parameter.is_fixed()
                               ? fmt::format("  {} = {:g}", parameter.name, parameter.low)
                               : fmt::format("  {} from {:g} to {:g}", parameter.name, parameter.low, parameter.high));
    }
  }
  for (const std::string& note : dataset.notes) text += toml_comment("Note: " + note);
  for (const std::string& warning : dataset.warnings) text += toml_comment("Warning: " + warning);
  return text + "\n";
}

Json plan_json(const PlanDescription& plan) {
  Json json = Json::object();
  if (plan.fit) {
    const data::Dataset* dataset = &plan.fit->dataset();
    json["data"] = {{"rows", dataset->rows},
                    {"train_rows", dataset->train.target_count()},
                    {"test_rows", dataset->test.target_count()},
                    {"target", dataset->schema.target},
                    {"features", dataset->schema.feature_names()},
                    {"split", name_of(dataset->split.kind)},
                    {"split_reason", dataset->split.reason}};
    json["notes"] = dataset->notes;
    json["warnings"] = dataset->warnings;
    for (const tune::Trial& trial : plan.fit->trials) {
      for (const host::Parameter& parameter : trial.design.parameters.flat()) {
        json["trials"][trial.name][parameter.name] = {parameter.low, parameter.high};
      }
    }
  }
  json["pipeline"] = plan.pipeline;
  return json;
}

}  // namespace

std::string describe(const std::vector<PlanDescription>& plans) {
  std::vector<std::string> texts(plans.size());
  std::ranges::transform(plans, texts.begin(),
                         [](const PlanDescription& plan) { return plan_comments(plan) + plan.pipeline; });
  return join(texts, "\n");
}

std::string describe_as_json(const std::vector<PlanDescription>& plans) {
  Json all = Json::array();
  for (const PlanDescription& plan : plans) all.push_back(plan_json(plan));
  return json_text(plans.size() == 1 ? all.front() : all);
}

}  // namespace flockfit::report
