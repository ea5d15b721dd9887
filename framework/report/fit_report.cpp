#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <nlohmann/json.hpp>

#include "base/installation.hpp"
#include "base/names.hpp"
#include "base/text.hpp"
#include "report/charts/result_charts.hpp"
#include "report/class_parts.hpp"
#include "report/model_description.hpp"
#include "report/parts.hpp"
#include "report/result_json.hpp"
#include "report/selection_parts.hpp"
#include "report/test_parts.hpp"

namespace flockfit::report {
namespace {

std::string data_fact(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const std::size_t all = dataset.schema.features.size();
  const std::size_t kept = result.model.schema.features.size();
  return fmt::format("{} from {}{}; {}, {}", dataset.schema.target, kept == all ? "" : fmt::format("{} of ", kept),
                     counted(all, "feature"), counted(dataset.train.target_count(), "training row"),
                     counted(dataset.test.target_count(), "test row"));
}

std::string validation_fact(const FitResult& result) {
  constexpr std::array methods{"left out by fold", "left out in turn", "held out", "predicted from earlier rows"};
  const bool in_groups = result.held_out_method == ValidationMethod::loo && !result.dataset->train.groups.empty();
  return fmt::format("{}, {}{}, {}", counted(result.held_out_rows.size(), "training row"),
                     methods.at(static_cast<std::size_t>(result.held_out_method)), in_groups ? " by group" : "",
                     result.calibrated ? "with parameters tuned on other rows" : "which also tuned the model");
}

std::string score_fact(const FitResult& result) {
  const std::string score = fmt::format("{} {}", result.search.objective, figure(result.search.score));
  if (result.search.objective == "evidence") return score + " (lower is better)";
  const std::size_t folds = result.validation.folds.size();
  const std::string zeros = result.search.objective == "mape" ? "%, over rows whose target is not zero," : "";
  switch (result.validation.method) {
    case ValidationMethod::kfold:
      return fmt::format("{}{} by {}-fold validation", score, zeros, folds);
    case ValidationMethod::loo:
      return fmt::format("{}{} by leave-one-out", score, zeros);
    case ValidationMethod::holdout:
      return fmt::format("{}{} on held-out rows", score, zeros);
    default:
      return fmt::format("{}{} over {}", score, zeros, counted(folds, "rolling fold"));
  }
}

/// The page shows the whole formula, and the terminal only the start of a long line.
void add_formula_facts(std::vector<Fact>& facts, const std::string& formula) {
  constexpr std::size_t longest = 300;
  if (formula.empty()) return;
  std::vector<std::string> lines = split(formula, '\n');
  std::erase(lines, "");
  for (std::string& line : lines) {
    if (line.size() > longest) line = line.substr(0, line.rfind(' ', longest)) + " ... (all of it is in result.json)";
  }
  facts.push_back({"Formula", formula, Shown::on_page});
  facts.push_back({"Formula", join(lines, "\n"), Shown::on_terminal});
}

/// The terminal names the first few features, where the page has a bar chart.
void add_share_fact(std::vector<Fact>& facts, const std::string& label, const std::vector<Named>& shares) {
  std::vector<std::string> parts;
  for (const Named& share : shares) {
    if (share.value >= 0.005) parts.push_back(fmt::format("{} {}", share.name, percent(share.value)));
  }
  if (!parts.empty()) facts.push_back({label, first_few(parts, 8), Shown::on_terminal});
}

bool is_ensemble(const FitResult& result) {
  return result.model.terms.size() > 1 || result.members.size() > 1;
}

std::string ensemble_fact(const FitResult& result) {
  const auto used = std::ranges::count_if(result.members, [](const tune::MemberResult& one) { return one.weight > 0; });
  return fmt::format("a weighted sum of {}, from {} of {}", counted(result.model.terms.size(), "LS-SVM"), used,
                     counted(result.members.size(), "member"));
}

Table member_table(const FitResult& result) {
  const bool classes = result.dataset->train.has_classes();
  std::vector<tune::MemberResult> members = result.members;
  std::ranges::stable_sort(members, std::greater{}, &tune::MemberResult::weight);
  const bool transformed = std::ranges::any_of(
      members, [](const tune::MemberResult& one) { return one.member.transform != Transform::none; });
  TextTable table{{{"member", "kernel", "scaling", "weight", "validation " + headline_name(classes)}}};
  for (const auto& [member, weight, error] : members) {
    table.rows.push_back(
        {member.name, member.kernel, name_of(member.scale), percent(weight), headline_text(error, classes)});
  }
  for (std::size_t k = 0; transformed && k <= members.size(); ++k) {
    table.rows[k].insert(table.rows[k].begin() + 3, k == 0 ? "transform" : name_of(members[k - 1].member.transform));
  }
  return {
      .title = "Members",
      .cells = table,
      .hint =
          "Each member was tuned without the rows that gave its error. The weights make the best sum on those rows."};
}

std::vector<Fact> fit_facts(const FitResult& result) {
  const std::string scale = result.scale == Scale::none ? "no" : name_of(result.scale);
  std::vector<Fact> all{
      {"Data", data_fact(result)}, {"Split", result.dataset->split.reason}, search_fact(result.search, result.seconds)};
  if (is_ensemble(result)) {
    all.push_back({"Ensemble", ensemble_fact(result)});
  } else {
    all.push_back({"Score", score_fact(result)});
    all.push_back({"Kernel", fmt::format("{}, with {} scaling", result.kernel, scale)});
    const Transform transform = result.model.terms.front().output.kind;
    if (transform != Transform::none) all.push_back({"Transform", name_of(transform) + " of the target"});
  }
  if (const std::string bounds = bounds_text(result.model); !bounds.empty()) all.push_back({"Bounds", bounds});
  if (!result.held_out_rows.empty()) all.push_back({"Validation", validation_fact(result)});
  if (const double coverage = test_coverage(result); std::isfinite(coverage)) {
    all.push_back({"Intervals", fmt::format("the {} {} held {} of the test values", percent(model::usual_level),
                                            result.test.classes ? "sets of classes" : "intervals", percent(coverage))});
  }
  if (result.selects_features)
    all.push_back({"Features", feature_list(result.model.schema.feature_names(), result, 30)});
  if (result.dataset->form == "change") all.push_back({"Form", "the change from the last known value"});
  if (!result.approximation.empty()) all.push_back({"Solver", result.approximation});
  if (result.refitted) all.push_back({"Refit", "the saved model also learned the test rows, after they were scored"});
  if (!is_ensemble(result)) {
    all.push_back({"Parameters", parameter_text(result.search.parameters), Shown::on_terminal});
    add_formula_facts(all, result.model.formula());
  }
  add_share_fact(all, "Importance", result.importance);
  add_share_fact(all, "Chosen in", result.stability);
  return all;
}

std::vector<Fact> fit_highlights(const FitResult& result) {
  const bool tested = result.dataset->test.size() > 0;
  std::vector<Fact> figures =
      tested ? error_highlights("Test", result.test) : error_highlights("Validation", result.held_out);
  const model::Intervals& intervals = result.model.intervals;
  if (intervals.reach(model::usual_level) && !result.test.classes) {
    figures.push_back({fmt::format("{}{} interval{}", result.model.error_scale ? "Typical " : "",
                                   percent(model::usual_level), intervals.growth.size() > 1 ? ", step 1" : ""),
                       "± " + figure(intervals.half_width(model::usual_level))});
  }
  if (const double coverage = test_coverage(result); std::isfinite(coverage)) {
    figures.push_back(
        {fmt::format("Inside the {} {}", percent(model::usual_level), result.test.classes ? "set" : "interval"),
         percent(coverage)});
  }
  return figures;
}

std::string error_hint(const FitResult& result) {
  const bool tested = result.dataset->test.size() > 0;
  if (!tested && result.held_out_rows.empty() && result.outer.empty()) {
    return "There is only the training error, which says little about the error on new rows.";
  }
  const bool flatters = !result.held_out_rows.empty() && !result.calibrated;
  return fmt::format("{}Test rows have no part in any choice.",
                     flatters ? "Validation chose the model, and so flatters it. " : "");
}

Table error_table(const FitResult& result) {
  TextTable table = test_table(result.test, result.baselines);
  if (result.dataset->test.size() == 0) table.rows.resize(1);
  if (!result.outer.empty()) {
    table.rows.push_back(error_row("Mean of " + counted(result.outer.size(), "outer fold"), mean_errors(result.outer)));
  }
  if (std::isfinite(result.held_out.rmse)) table.rows.push_back(error_row("Validation", result.held_out));
  table.rows.push_back(error_row("Training", result.train));
  return {.title = "Errors", .cells = table, .hint = error_hint(result)};
}

std::string fit_predictions_csv(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  Indices folds(dataset.train.size(), 0);
  // The evidence is computed from all rows at once, so a search on it uses no folds.
  if (result.search.objective != "evidence") {
    if (result.validation.method == ValidationMethod::loo) folds = data::positions(1, folds.size() + 1);
    for (std::size_t fold = 0; fold < result.validation.folds.size(); ++fold) {
      for (const std::size_t row : result.validation.folds[fold].held) folds.at(row) = fold + 1;
    }
  }
  return predictions_csv(
      result.model,
      {{"train", dataset.train, result.train_predicted, folds}, {"test", dataset.test, result.test_predicted}},
      dataset);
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

Json outer_json(const std::vector<model::Errors>& folds) {
  Json outer = errors_json(mean_errors(folds));
  for (const model::Errors& fold : folds) outer["folds"].push_back(errors_json(fold));
  return outer;
}

Json fit_json(const FitResult& result, const Verdict& verdict) {
  Json document{{"version", version()}, {"verdict", verdict.text}};
  document["data"] = data_json(*result.dataset);
  document["best"] = best_json(result);
  add_search(document, result.search);
  document["train"] = errors_json(result.train);
  document["validation"] = errors_json(result.held_out);
  document["validation"]["method"] = name_of(result.held_out_method);
  document["validation"]["rows"] = result.held_out_rows.size();
  document["validation"]["calibrated"] = result.calibrated;
  document["test"] = result.dataset->test.size() > 0 ? errors_json(result.test) : Json();
  add_test_findings(document, result);
  add_classes(document, result);
  add_baselines(document, result.baselines);
  if (!result.outer.empty()) document["outer"] = outer_json(result.outer);
  document["refitted"] = result.refitted;
  if (!result.approximation.empty()) document["approximation"] = result.approximation;
  for (const tune::MemberResult& each : result.members) {
    document["members"].push_back({{"name", each.member.name},
                                   {"kernel", each.member.kernel},
                                   {"scale", name_of(each.member.scale)},
                                   {"transform", name_of(each.member.transform)},
                                   {"weight", each.weight},
                                   {"validation_error", each.error}});
  }
  if (!result.importance.empty()) document["importance"] = named_json(result.importance);
  add_selection(document, result);
  add_remarks(document, result.notes, result.warnings, verdict);
  document["seconds"] = result.seconds;
  return document;
}

std::vector<OutputFile> fit_files(const FitResult& result) {
  return {model_file("model.json", result.model),
          {"predictions.csv", [&] { return fit_predictions_csv(result); }},
          evaluations_file(result.search.evaluations)};
}

/// What the model is worth comes first, then what it has learned, and last how it was found.
std::vector<Block> fit_blocks(const FitResult& result) {
  std::vector<Block> blocks{Heading{"Accuracy"}, [&] { return forecast_charts(result); }, error_table(result)};
  std::ranges::move(class_tables(result), std::back_inserter(blocks));
  const Table model_table =
      is_ensemble(result) ? member_table(result) : parameter_table("Parameters", result.search.parameters);
  const std::vector<Block> rest{
      [&] { return class_charts(result); },
      [&] { return error_charts(result); },
      worst_row_table(result),
      Heading{"Features"},
      [&] { return feature_charts(result); },
      [&] { return effect_charts(result); },
      Heading{"Model"},
      FactList{"How it was made", fit_facts(result)},
      model_table,
      NoteList{"Notes on the data", result.notes},
      Heading{"Search"},
      [&] { return search_charts(result); },
  };
  blocks.insert(blocks.end(), rest.begin(), rest.end());
  return blocks;
}

}  // namespace

Report report_of(const FitResult& result) {
  const Verdict verdict = judge(result);
  Report report{.kind = "Model for",
                .subject = result.dataset->schema.target,
                .verdict = {verdict.text},
                .useful = verdict.useful,
                .trails_baseline = verdict.trails_baseline,
                .warnings = result.warnings,
                .highlights = fit_highlights(result),
                .blocks = fit_blocks(result),
                .document = [&result, verdict] { return fit_json(result, verdict); },
                .files = fit_files(result)};
  if (std::string doubt = uncertainty_sentence(result); !doubt.empty()) report.verdict.push_back(std::move(doubt));
  add_selection(report, result);
  return report;
}

}  // namespace flockfit::report
