#include "report/comparison_files.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "io/table/csv_writer.hpp"
#include "report/comparison_tables.hpp"
#include "report/json_text.hpp"
#include "report/page.hpp"
#include "report/result_json.hpp"
#include "report/table_markup.hpp"

namespace flockfit::report {
namespace {

std::string runs_csv(const Comparison& comparison) {
  data::CsvWriter csv;
  for (const char* name : {"optimizer", "repeat", "seed", "evaluations", "score", "test_rmse", "seconds"})
    csv.cell(name);
  csv.cells(comparison.parameters).end_row();
  for (const Contender& contender : comparison.contenders) {
    std::size_t number = 0;
    for (const Repeat& repeat : contender.repeats) {
      csv.cell(contender.name).cell(++number).cell(repeat.seed).cell(repeat.evaluations).cell(repeat.score);
      csv.cell(repeat.test ? repeat.test->rmse : std::nan("")).cell(repeat.seconds).cells(repeat.parameters).end_row();
    }
  }
  return csv.text();
}

template <class Value>
Json value_or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json test_or_null(const std::optional<model::Errors>& test) {
  return test ? errors_json(*test) : Json();
}

Json contender_json(const Contender& contender) {
  const Spread& score = contender.score;
  return {{"name", contender.name},
          {"title", contender.title},
          {"mean", score.mean},
          {"sd", score.deviation},
          {"median", score.median},
          {"best", score.best},
          {"worst", score.worst},
          {"test", test_or_null(contender.test)},
          {"seconds", contender.seconds},
          {"reached", contender.reached},
          {"reached_after", value_or_null(contender.reached_after)},
          {"mean_rank", contender.mean_rank},
          {"stable", contender.stable}};
}

Json comparison_json(const Comparison& comparison) {
  const auto name = [&](std::size_t index) { return Json(comparison.contenders[index].name); };
  Json optimizers = Json::array();
  for (const Contender& contender : comparison.contenders) optimizers.push_back(contender_json(contender));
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
                {"untuned", untuned ? Json{{"score", untuned->score}, {"test", test_or_null(untuned->test)}} : Json()},
                {"friedman_p", value_or_null(comparison.friedman_p)},
                {"pairs", pairs},
                {"findings", comparison.findings},
                {"warnings", comparison.warnings},
                {"seconds", comparison.seconds}};
  add_baselines(document, comparison.baselines);
  return document;
}

}  // namespace

void write_files(const std::filesystem::path& folder, const Comparison& comparison) {
  std::string markdown;
  std::string latex;
  for (const auto& [caption, table] : tables_of(comparison)) {
    markdown += markdown_text(caption) + "\n\n" + markdown_table(table) + '\n';
    latex += latex_table(table, caption);
  }
  write_file(folder / "comparison.md", markdown + markdown_text(join(comparison.findings, " ")) + '\n');
  write_file(folder / "comparison.tex", latex);
  write_file(folder / "runs.csv", runs_csv(comparison));
  write_file(folder / "report.html", page(comparison));
  write_file(folder / "comparison.json", json_text(comparison_json(comparison)));
}

}  // namespace flockfit::report
