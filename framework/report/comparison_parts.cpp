#include "report/comparison_parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "io/table/csv_writer.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

/// The columns of runs.csv that not every comparison has. Each repeat of a comparison has the same.
std::vector<Named> further_columns(const Comparison& comparison, const Repeat& repeat) {
  std::vector<Named> columns;
  for (const std::string& name : comparison.parameters) columns.push_back({name, repeat.parameters[columns.size()]});
  if (comparison.optimum) {
    columns.push_back(
        {"error", repeat.feasible() ? experiments::error_of(repeat.score, *comparison.optimum) : std::nan("")});
  }
  for (const auto& [name, value] : repeat.measures) columns.push_back({name, value});
  auto value = repeat.constraints.begin();
  for (const std::string& name : experiments::numbered_names('g', repeat.constraints.size()))
    columns.push_back({name, *value++});
  return columns;
}

std::string runs_csv(std::span<const Comparison> cases) {
  std::vector<std::string> names;
  // A column that only a later comparison has is inserted after its predecessor there, so that x5 follows x4.
  for (const Comparison& comparison : cases) {
    auto place = names.begin();
    for (const Named& column : further_columns(comparison, comparison.contenders.front().repeats.front())) {
      const auto known = place != names.end() && *place == column.name ? place : std::ranges::find(names, column.name);
      place = (known != names.end() ? known : names.insert(place, column.name)) + 1;
    }
  }
  std::unordered_map<std::string, std::size_t> places;
  for (const std::string& name : names) places.emplace(name, places.size());
  const bool are_problems = cases.front().dimensions > 0;
  data::CsvWriter csv;
  const bool classes = std::ranges::any_of(cases, &Comparison::has_classes);
  const bool numbers = !std::ranges::all_of(cases, &Comparison::has_classes);
  csv.cell("optimizer").cell("repeat").cell("seed").cell("evaluations").cell("score");
  if (numbers) csv.cell("test_rmse");
  if (classes) csv.cell("test_error");
  csv.cell("seconds").cells(names);
  are_problems ? csv.row("problem", "dimensions", "feasible") : csv.row("table");
  for (const Comparison& comparison : cases) {
    for (const Contender& contender : comparison.contenders) {
      std::size_t number = 0;
      for (const Repeat& repeat : contender.repeats) {
        std::vector<double> further(names.size(), std::nan(""));
        for (const Named& column : further_columns(comparison, repeat)) further[places.at(column.name)] = column.value;
        csv.cell(contender.name).cell(++number).cell(repeat.seed).cell(repeat.evaluations).cell(repeat.score);
        const double error = repeat.test ? repeat.test->headline() : std::nan("");
        if (numbers) csv.cell(comparison.has_classes ? std::nan("") : error);
        if (classes) csv.cell(comparison.has_classes ? error : std::nan(""));
        csv.cell(repeat.seconds).cells(further).cell(comparison.subject);
        if (are_problems) csv.cell(comparison.dimensions).cell(repeat.feasible() ? "true" : "false");
        csv.end_row();
      }
    }
  }
  return csv.text();
}

Json control_json(const std::optional<experiments::ControlTest>& test) {
  return test ? Json{{"p", test->p}, {"effect", test->effect}, {"sign", std::string(1, test->sign)}} : Json();
}

Json contender_json(const Contender& contender, bool classes) {
  const Spread& score = contender.score;
  return {{"name", contender.name},
          {"title", contender.title},
          {"mean", score.mean},
          {"sd", score.deviation},
          {"median", score.median},
          {"best", score.best},
          {"worst", score.worst},
          {"test", errors_json(contender.test)},
          {"seconds", contender.seconds},
          {"reached", contender.reached},
          {"reached_after", value_or_null(contender.reached_after)},
          {"mean_rank", contender.mean_rank},
          {"stable", contender.stable},
          {"feasible", contender.feasible},
          {classes ? "test_error_sd" : "test_rmse_sd", contender.test ? Json(contender.test_deviation) : Json()},
          {"rank_of_mean", contender.rank_of_mean},
          {"against_control", control_json(contender.against_control)}};
}

}  // namespace

std::string rough_cell(double number) {
  return std::abs(number) < 1000 ? fmt::format("{:.3g}", number) : figure(number);
}

bool is_best(const Comparison& comparison, const Contender& contender) {
  return std::isfinite(contender.score.mean) &&
         std::ranges::none_of(comparison.contenders,
                              [&](const Contender& other) { return other.rank_of_mean < contender.rank_of_mean; });
}

std::string sign_against_control(const Contender& contender) {
  if (!contender.against_control) return "";
  return contender.against_control->sign == '-' ? "−" : std::string(1, contender.against_control->sign);
}

std::string sign_legend(const Comparison& comparison) {
  return fmt::format("Against {}: + better, − worse, = no difference ({} test, p < 0.05).",
                     comparison.contenders[comparison.protocol.control].title,
                     comparison.protocol.paired ? "signed-rank" : "rank-sum");
}

std::string friedman_line(std::optional<double> p) {
  return p ? fmt::format("\nFriedman's test of all optimizers: p = {:.3g}.", *p) : "";
}

Json comparison_json(const Comparison& comparison) {
  const auto name = [&](std::size_t index) { return Json(comparison.contenders[index].name); };
  Json optimizers = Json::array();
  for (const Contender& contender : comparison.contenders)
    optimizers.push_back(contender_json(contender, comparison.has_classes));
  Json pairs = Json::array();
  for (const PairTest& pair : comparison.pairs) {
    pairs.push_back({{"a", name(pair.a)},
                     {"b", name(pair.b)},
                     {"t_p", pair.t_p},
                     {"wilcoxon_p", pair.wilcoxon_p},
                     {"holm_p", pair.holm_p},
                     {"a_wins", pair.wins},
                     {"b_wins", pair.losses},
                     {"better", pair.winner ? name(*pair.winner) : Json()}});
  }
  const auto& untuned = comparison.untuned;
  Json document{{"subject", comparison.subject},
                {"objective", comparison.objective},
                {"repeats", comparison.contenders.front().repeats.size()},
                {"evaluations", comparison.evaluations},
                {"optimizers", optimizers},
                {"untuned", untuned ? Json{{"score", untuned->score}, {"test", errors_json(untuned->test)}} : Json()},
                {"friedman_p", value_or_null(comparison.friedman_p)},
                {"pairs", pairs},
                {"warnings", comparison.warnings},
                {"control", name(comparison.protocol.control)}};
  if (comparison.dimensions > 0) document["dimensions"] = comparison.dimensions;
  if (comparison.optimum) document["optimum"] = *comparison.optimum;
  add_baselines(document, comparison.baselines);
  return document;
}

void add_comparison_files(Report& report, std::span<const Comparison> cases) {
  report.files = {{"runs.csv", [cases] { return runs_csv(cases); }},
                  {"comparison.md", [text = markdown(report)] { return text; }},
                  {"comparison.tex", [text = latex(report)] { return text; }}};
}

}  // namespace flockfit::report
