// The tables that a paper prints of optimizers on several problems or tables.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <span>

#include "base/text.hpp"
#include "experiments/compare/standings.hpp"
#include "report/charts/result_charts.hpp"
#include "report/comparison_parts.hpp"
#include "report/parts.hpp"

namespace flockfit::report {
namespace {

using Cases = std::span<const Comparison>;
using experiments::Standings;

/// Splits the comparisons into consecutive groups that have the same `asked_dimensions`.
std::vector<Cases> groups_of(Cases cases) {
  std::vector<Cases> groups;
  for (auto first = cases.begin(); first != cases.end(); first += std::ssize(groups.back())) {
    groups.emplace_back(first, std::find_if(first, cases.end(), [&](const Comparison& other) {
                          return other.asked_dimensions != first->asked_dimensions;
                        }));
  }
  return groups;
}

std::string scope_of(Cases cases) {
  const std::size_t own = cases.front().dimensions;
  std::string count = counted(cases.size(), own > 0 ? "problem" : "table");
  const std::size_t dimensions = cases.front().asked_dimensions > 0 ? cases.front().asked_dimensions : own;
  const auto alike = std::ranges::count(cases, dimensions, &Comparison::dimensions);
  if (own == 0 || (alike < std::ssize(cases) && cases.front().asked_dimensions == 0)) return count;
  return count + " in " + counted(dimensions, "dimension") +
         (alike < std::ssize(cases) ? ", unless their size is fixed" : "");
}

std::string exponent_cell(double number) {
  return std::isfinite(number) ? fmt::format("{:.2e}", number) : "-";
}

/// The error to three digits, if the optimum is known. Otherwise the score to five, since a constant offset can
/// fill its leading digits.
std::string result_cell(const Comparison& comparison, double score) {
  if (comparison.optimum) return exponent_cell(experiments::error_of(score, *comparison.optimum));
  return std::isfinite(score) ? fmt::format("{:.5g}", score) : "-";
}

std::string tally_of(const Standings::Entry& entry) {
  return fmt::format("{}/{}/{}", entry.wins, entry.ties, entry.losses);
}

/// One row of each comparison's part of a table.
struct Statistic {
  std::string name;
  std::function<std::string(const Comparison&, const Contender&)> cell;
  std::function<bool(const Comparison&, const Contender&)> is_bold = {};
};

std::string mean_cell(const Comparison& comparison, const Contender& contender) {
  return result_cell(comparison, contender.score.mean);
}

std::string rank_cell(const Comparison& /*comparison*/, const Contender& contender) {
  return fmt::format("{}", contender.rank_of_mean);
}

/// The cell, followed by the sign of the test against the control.
template <auto cell>
std::string signed_cell(const Comparison& comparison, const Contender& contender) {
  const std::string sign = sign_against_control(contender);
  return cell(comparison, contender) + (sign.empty() ? "" : " (" + sign + ")");
}

std::vector<Statistic> result_statistics(Cases cases) {
  std::vector<Statistic> statistics{
      {"mean", mean_cell, is_best},
      {"sd", [](const Comparison&, const Contender& contender) { return exponent_cell(contender.score.deviation); }},
      {"best",
       [](const Comparison& comparison, const Contender& one) { return result_cell(comparison, one.score.best); },
       [](const Comparison& comparison, const Contender& one) {
         return one.feasible > 0 && std::ranges::none_of(comparison.contenders, [&](const Contender& other) {
                  return other.score.best < one.score.best &&
                         result_cell(comparison, other.score.best) != result_cell(comparison, one.score.best);
                });
       }},
      {"rank", signed_cell<rank_cell>}};
  if (std::ranges::any_of(cases, [](const Comparison& comparison) { return comparison.constraints > 0; })) {
    statistics.push_back(
        {"feasible", [](const Comparison&, const Contender& one) { return std::to_string(one.feasible); }});
  }
  if (cases.front().contenders.front().test) {
    const auto classes = std::ranges::count_if(cases, &Comparison::has_classes);
    statistics.push_back({classes == 0                   ? "test RMSE"
                          : classes == std::ssize(cases) ? "test error rate"
                                                         : "test error",
                          [](const Comparison& comparison, const Contender& one) {
                            return one.test ? headline_text(one.test->headline(), comparison.has_classes) : "-";
                          }});
    statistics.push_back({"its sd", [](const Comparison& comparison, const Contender& one) {
                            if (!one.test) return std::string("-");
                            return comparison.has_classes ? fine_percent(one.test_deviation)
                                                          : rough_cell(one.test_deviation);
                          }});
  }
  return statistics;
}

std::vector<Statistic> test_statistics() {
  return {{"p", [](const Comparison&,
                   const Contender& one) { return one.against_control ? exponent_cell(one.against_control->p) : "-"; }},
          {"A", [](const Comparison&, const Contender& one) {
             return one.against_control ? fmt::format("{:.2f}", one.against_control->effect) : "-";
           }}};
}

/// A column for each optimizer, and for each comparison a row of each statistic.
TextTable statistic_table(Cases cases, const std::vector<Statistic>& statistics) {
  TextTable table{.rows = {{cases.front().dimensions > 0 ? "problem" : "table"}}, .rows_per_group = statistics.size()};
  if (statistics.size() > 1) table.rows.front().emplace_back();
  table.key_columns = table.rows.front().size();
  for (const Contender& contender : cases.front().contenders) table.rows.front().push_back(contender.title);
  for (const Comparison& comparison : cases) {
    for (const Statistic& row : statistics) {
      std::vector<std::string>& cells = table.rows.emplace_back(1, &row == statistics.data() ? comparison.subject : "");
      if (statistics.size() > 1) cells.push_back(row.name);
      for (const Contender& contender : comparison.contenders) {
        if (comparison.contenders.size() > 1 && row.is_bold && row.is_bold(comparison, contender)) {
          table.bold.emplace(table.rows.size() - 1, cells.size());
        }
        cells.push_back(row.cell(comparison, contender));
      }
    }
  }
  return table;
}

TextTable with_totals(TextTable table, Cases cases) {
  const Standings standings = experiments::standings_over(cases);
  if (standings.entries.size() == 1) return table;
  std::vector<std::string> tallies{"+/=/−"};
  std::vector<std::string> ranks{"mean rank"};
  for (auto* row : {&tallies, &ranks}) row->resize(table.key_columns);
  for (const Standings::Entry& entry : standings.entries) {
    tallies.push_back(entry.holm_p ? tally_of(entry) : "");
    ranks.push_back(fmt::format("{:.2f}", entry.mean_rank));
  }
  table.rows.insert(table.rows.end(), {tallies, ranks});
  return table;
}

/// Such as "The error on 12 problems in 10 dimensions: 30 repeats of 200,000 evaluations."
std::string setting_of(Cases cases) {
  std::vector<std::string> measures;
  for (const Comparison& comparison : cases) {
    const std::string measure =
        comparison.optimum ? "error" : (comparison.dimensions > 0 ? "" : "validation ") + comparison.objective;
    if (std::ranges::count(measures, measure) == 0) measures.push_back(measure);
  }
  const auto budgets = std::ranges::minmax_element(cases, {}, &Comparison::evaluations);
  return fmt::format("The {} on {}: {} of {}{}.", join(measures, " or "), scope_of(cases),
                     counted(cases.front().contenders.front().repeats.size(), "repeat"),
                     budgets.min->evaluations == budgets.max->evaluations ? "" : "up to ",
                     counted(budgets.max->evaluations, "evaluation"));
}

void add_tables(std::vector<Block>& blocks, Cases cases) {
  const bool has_tests = std::ranges::any_of(cases.front().contenders,
                                             [](const Contender& one) { return one.against_control.has_value(); });
  const std::string legend = has_tests ? sign_legend(cases.front()) : "";
  blocks.emplace_back(
      Table{.cells = with_totals(statistic_table(cases, {{"mean", signed_cell<mean_cell>, is_best}}), cases),
            .caption = setting_of(cases) + (has_tests ? " Means, with a star at the best.\n" + legend : ""),
            .shown = Shown::on_terminal});
  blocks.emplace_back(Table{.title = scope_of(cases),
                            .cells = with_totals(statistic_table(cases, result_statistics(cases)), cases),
                            .caption = setting_of(cases) + (has_tests ? " The best is in bold. " + legend : ""),
                            .shown = Shown::in_files});
  if (!has_tests) return;
  blocks.emplace_back(Table{
      .title = "Tests on " + scope_of(cases),
      .cells = statistic_table(cases, test_statistics()),
      .caption = fmt::format("Tests against {} on {}: the two-sided p-value, and Vargha and Delaney's A, the chance "
                             "that a repeat beats one of the control's.",
                             cases.front().contenders[cases.front().protocol.control].title, scope_of(cases)),
      .shown = Shown::in_files});
}

Table rank_table(Cases cases, const Standings& standings) {
  TextTable table{{{"optimizer", "mean rank", "+/=/−", "Holm"}}};
  for (const std::size_t k : standings.order()) {
    const Standings::Entry& entry = standings.entries[k];
    table.rows.push_back({cases.front().contenders[k].title, fmt::format("{:.2f}", entry.mean_rank),
                          entry.holm_p ? tally_of(entry) : "-", entry.holm_p ? rough_cell(*entry.holm_p) : "-"});
  }
  const std::string caption = fmt::format(
      "Ranks of the means over all {}. Holm is the p-value of the gap to the control's rank.", scope_of(cases));
  return {"Ranks", table, caption + friedman_line(standings.friedman_p)};
}

Notes findings_of(Cases cases, const Standings& standings) {
  const std::vector<Contender>& contenders = cases.front().contenders;
  if (contenders.size() == 1) return {fmt::format("{} ran on {}.", contenders.front().title, scope_of(cases))};
  const std::vector<std::size_t> order = standings.order();
  const double lead = standings.entries[order.front()].mean_rank;
  Notes behind;
  Notes close;
  for (const std::size_t k : std::span(order).subspan(1)) {
    (standings.entries[k].mean_rank - lead > standings.critical_difference ? behind : close)
        .push_back(contenders[k].title);
  }
  Notes findings{fmt::format("{} has the best mean rank, {:.2f}.", contenders[order.front()].title, lead)};
  if (!behind.empty()) {
    findings.push_back(fmt::format("It leads {} by more than the critical difference, {:.2f} (Nemenyi, p < 0.05).",
                                   join(behind, ", "), standings.critical_difference));
  }
  if (!close.empty())
    findings.push_back(fmt::format(
        "Its lead over {} is within the critical difference, so Nemenyi's test of all pairs cannot tell them apart.",
        join(close, ", ")));
  return findings;
}

Json experiment_json(const Experiment& experiment, const Standings& standings, const Notes& findings) {
  const Comparison& first = experiment.cases.front();
  Json document{{"control", first.contenders[first.protocol.control].name},
                {"mean_ranks", Json::object()},
                {"friedman_p", value_or_null(standings.friedman_p)},
                {"critical_difference", standings.critical_difference},
                {"tallies", Json::object()},
                {"holm_p", Json::object()},
                {"findings", findings},
                {"warnings", experiment.warnings},
                {"seconds", experiment.seconds}};
  for (std::size_t k = 0; k < first.contenders.size(); ++k) {
    const Standings::Entry& entry = standings.entries[k];
    document["mean_ranks"][first.contenders[k].name] = entry.mean_rank;
    if (!entry.holm_p) continue;
    document["tallies"][first.contenders[k].name] = {
        {"wins", entry.wins}, {"ties", entry.ties}, {"losses", entry.losses}};
    document["holm_p"][first.contenders[k].name] = *entry.holm_p;
  }
  for (const Comparison& comparison : experiment.cases) document["comparisons"].push_back(comparison_json(comparison));
  return document;
}

}  // namespace

Report report_of(const Experiment& experiment) {
  const Cases cases = experiment.cases;
  const Standings standings = experiments::standings_over(cases);
  const Notes findings = findings_of(cases, standings);
  Report report{
      .kind = "Optimizers on",
      .subject = scope_of(cases),
      .verdict = findings,
      .warnings = experiment.warnings,
      .document_name = "comparison.json",
      .document = [&experiment, standings, findings] { return experiment_json(experiment, standings, findings); }};
  std::vector<Block>& blocks = report.blocks;
  const std::vector<Cases> groups = groups_of(cases);
  const std::vector<Contender>& contenders = cases.front().contenders;
  std::vector diagrams{rank_chart(contenders, standings, "Critical difference")};
  for (const Cases group : groups.size() > 1 ? groups : std::vector<Cases>()) {
    diagrams.push_back(rank_chart(contenders, experiments::standings_over(group),
                                  fmt::format("Critical difference (D = {})", group.front().asked_dimensions)));
  }
  blocks = {Heading{"Ranks"}, [diagrams] { return diagrams; }, Heading{"Results"}};
  for (const Cases group : groups) add_tables(blocks, group);
  if (contenders.size() > 1) blocks.emplace_back(rank_table(cases, standings));
  for (const Comparison& comparison : cases) {
    blocks.insert(blocks.end(),
                  {Heading{comparison.title()}, [&comparison] { return score_charts(comparison, true); }});
  }
  add_comparison_files(report, cases);
  return report;
}

}  // namespace flockfit::report
