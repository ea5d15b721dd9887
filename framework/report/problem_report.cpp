#include <fmt/format.h>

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
  for (std::size_t index = 1; index <= result.front.values().front().size(); ++index)
    csv.cell(fmt::format("f{}", index));
  csv.cells(result.search.evaluations.parameters).end_row();
  for (std::size_t index = 0; index < result.front.items().size(); ++index) {
    csv.cells(result.front.values()[index]).cells(result.front.items()[index]).end_row();
  }
  return csv.text();
}

Json problem_json(const ProblemResult& result) {
  Json document{{"version", version()}, {"problem", result.problem}};
  document["best"] = {{"parameters", named_json(result.search.parameters)}, {"score", result.search.score}};
  add_search(document, result.search);
  if (!result.front.items().empty()) document["front_size"] = result.front.items().size();
  if (!result.reference.empty())
    document["hypervolume"] = {{"value", result.hypervolume}, {"reference", result.reference}};
  document["warnings"] = result.warnings;
  document["seconds"] = result.seconds;
  return document;
}

}  // namespace

Report report_of(const ProblemResult& result) {
  const SearchResult& search = result.search;
  Report report{.kind = "Search on",
                .subject = result.problem,
                .warnings = result.warnings,
                .document = [&] { return problem_json(result); },
                .files = {evaluations_file(search.evaluations)}};
  FactList how{"How it was found",
               {{"Problem", fmt::format("{}, {}", result.problem, counted(search.parameters.size(), "dimension"))},
                search_fact(search, result.seconds)}};
  std::string found;
  if (result.front.items().empty()) {
    found = "the best value is " + figure(search.score);
    how.facts.push_back({"Best", figure(search.score)});
    how.facts.push_back({"Parameters", parameter_text(search.parameters), Shown::on_terminal});
    report.blocks = {Heading{"Search"}, [&] { return search_charts(search); }, Heading{"Result"}, how,
                     parameter_table("Best point", search.parameters)};
  } else {
    const std::string points = counted(result.front.items().size(), "undominated point");
    found = "the front has " + points;
    how.facts.push_back({"Front", fmt::format("{}; hypervolume {}", points, figure(result.hypervolume))});
    // There is no convergence chart, since it would show only the first of the objectives.
    report.blocks = {Heading{"Search"}, [&] { return std::vector{front_chart(result)}; }, Heading{"Result"}, how};
    report.files.push_back({"front.csv", [&] { return problem_front_csv(result); }});
  }
  const std::string evaluations = counted(search.evaluations.list.size(), "evaluation");
  report.verdict = {fmt::format("After {} by {}, {}.", evaluations, search.optimizer, found)};
  return report;
}

}  // namespace flockfit::report
