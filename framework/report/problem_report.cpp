#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/installation.hpp"
#include "base/text.hpp"
#include "io/table/csv_writer.hpp"
#include "report/charts/result_charts.hpp"
#include "report/parts.hpp"
#include "report/result_json.hpp"

namespace flockfit::report {
namespace {

std::string problem_front_csv(const ProblemResult& result) {
  data::CsvWriter csv;
  csv.cells(experiments::numbered_names('f', result.front.values().front().size()));
  csv.cells(result.search.evaluations.parameters);
  csv.cells(experiments::numbered_names('g', result.constraints.size())).end_row();
  for (std::size_t index = 0; index < result.front.items().size(); ++index) {
    csv.cells(result.front.values()[index]).cells(result.front.items()[index]).end_row();
  }
  return csv.text();
}

Json problem_json(const ProblemResult& result) {
  Json document{{"version", version()}, {"problem", result.problem}};
  document["best"] = {{"parameters", named_json(result.search.parameters)},
                      {"score", result.search.score},
                      {"feasible", result.feasible()},
                      {"constraints", result.constraints}};
  if (result.optimum) {
    document["optimum"] = *result.optimum;
    if (result.feasible()) document["best"]["error"] = experiments::error_of(result.search.score, *result.optimum);
  }
  add_search(document, result.search);
  if (!result.front.items().empty()) document["front_size"] = result.front.items().size();
  if (!result.reference.empty())
    document["hypervolume"] = {{"value", result.hypervolume}, {"reference", result.reference}};
  if (result.igd) document["igd"] = *result.igd;
  document["warnings"] = result.warnings;
  document["seconds"] = result.seconds;
  return document;
}

std::vector<Named> named_constraints(const ProblemResult& result) {
  std::vector<Named> named;
  for (const std::string& name : experiments::numbered_names('g', result.constraints.size())) {
    named.push_back({name, result.constraints[named.size()]});
  }
  return named;
}

std::string best_text(const ProblemResult& result) {
  const double score = result.search.score;
  if (!result.feasible()) return fmt::format("{:.8g}, but it is not feasible", score);
  if (result.optimum.value_or(0) == 0) return fmt::format("{:.8g}", score);
  return fmt::format("{:.8g}; the optimum is {:.8g}, so the error is {}", score, *result.optimum,
                     figure(experiments::error_of(score, *result.optimum)));
}

std::string front_measures(const ProblemResult& result) {
  std::string text;
  if (!result.reference.empty()) {
    text +=
        fmt::format("; hypervolume {} up to ({:.4g})", figure(result.hypervolume), fmt::join(result.reference, ", "));
  }
  return text + (result.igd ? "; IGD " + figure(*result.igd) : "");
}

}  // namespace

Report report_of(const ProblemResult& result) {
  const SearchResult& search = result.search;
  Report report{.kind = "Search on",
                .subject = result.problem,
                .warnings = result.warnings,
                .document = [&] { return problem_json(result); },
                .files = {evaluations_file(search.evaluations, result.other_names, result.other_values)}};
  FactList how{"How it was found",
               {{"Problem", fmt::format("{}, {}", result.problem, counted(search.parameters.size(), "dimension"))},
                search_fact(search, result.seconds)}};
  std::string found;
  if (result.front.items().empty()) {
    found = result.feasible() ? "the best value is " + figure(search.score) : "no point is feasible";
    report.useful = result.feasible();
    how.facts.push_back({"Best", best_text(result)});
    how.facts.push_back({"Parameters", parameter_text(search.parameters), Shown::on_terminal});
    const std::vector<Named> constraints = named_constraints(result);
    if (!constraints.empty()) {
      const auto broken = std::ranges::count_if(constraints, [](const Named& g) { return g.value > 0; });
      how.facts.push_back(
          {"Constraints", fmt::format("{}: {}", broken == 0 ? "all hold" : fmt::format("{} broken", broken),
                                      parameter_text(constraints))});
    }
    report.blocks = {Heading{"Search"},
                     [&] { return search_charts(result); },
                     Heading{"Result"},
                     how,
                     parameter_table("Best point", search.parameters),
                     parameter_table("Its constraints", constraints)};
  } else {
    const std::string points = counted(result.front.items().size(), "undominated point");
    found = "the front has " + points;
    how.facts.push_back({"Front", points + front_measures(result)});
    // There is no convergence chart, since it would show only the first of the objectives.
    report.blocks = {Heading{"Search"}, [&] { return std::vector{front_chart(result)}; }, Heading{"Result"}, how};
    report.files.push_back({"front.csv", [&] { return problem_front_csv(result); }});
  }
  const std::string evaluations = counted(search.evaluations.list.size(), "evaluation");
  report.verdict = {fmt::format("After {} by {}, {}.", evaluations, search.optimizer, found)};
  return report;
}

}  // namespace flockfit::report
