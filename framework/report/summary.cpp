#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/backtest_files.hpp"
#include "report/findings.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

constexpr std::size_t most_named = 8;
constexpr std::size_t widest_line = 100;

/// Breaks at spaces, under a label.
std::string labelled(std::string_view label, std::string_view text) {
  const std::size_t indent = label.empty() ? 0 : 12;
  std::string lines;
  std::string line = indent == 0 ? "" : fmt::format("{:{}}", label, indent);
  for (const std::string& word : split(text, ' ')) {
    if (line.size() > indent && line.size() + word.size() >= widest_line) {
      lines += line + '\n';
      line.assign(indent, ' ');
    }
    line += (line.size() > indent ? " " : "") + word;
  }
  return lines + line + '\n';
}

std::string fact_lines(const std::vector<Fact>& all) {
  std::string lines;
  for (const Fact& fact : all) lines += labelled(fact.label, fact.text);
  return lines;
}

std::string formula_lines(const model::Model& model) {
  constexpr std::size_t longest = 3 * widest_line;
  std::string lines;
  for (std::string line : split(model.formula(), '\n')) {
    if (line.size() > longest) line = line.substr(0, line.rfind(' ', longest)) + " ... (all of it is in result.json)";
    if (!line.empty()) lines += labelled(lines.empty() ? "Formula" : " ", line);
  }
  return lines;
}

std::string share_lines(std::string_view label, const std::vector<Named>& shares) {
  std::vector<std::string> parts;
  for (const Named& share : shares) {
    if (share.value > 0) parts.push_back(fmt::format("{} {}", share.name, percent(share.value)));
  }
  return parts.empty() ? "" : labelled(label, first_few(parts, most_named));
}

/// Of a long front: both ends, and the points around the chosen one.
std::string front_lines(const FitResult& result) {
  const std::vector<FrontPoint>& front = result.front;
  const auto count = std::ssize(front);
  const auto chosen = std::ranges::find(front, true, &FrontPoint::chosen) - front.begin();
  TextTable table{{{"", "features", result.search.objective, "test RMSE", "names"}}};
  for (std::ptrdiff_t index = 0; index < count; ++index) {
    if (count > 12 && index > 2 && index + 1 < count && std::abs(index - chosen) > 3) continue;
    const FrontPoint& point = front[index];
    table.rows.push_back({point.chosen ? "*" : "", std::to_string(point.features.size()), figure(point.score),
                          figure(point.test_rmse), first_few(point.features, 5)});
  }
  const std::string part = std::ssize(table.rows) > count ? "" : fmt::format(" (front.csv has all {} points)", count);
  return fmt::format("\nFront{}; * is the smallest within one standard error of the best:\n{}", part, table.text());
}

}  // namespace

std::string summary(const FitResult& result) {
  std::string text = fact_lines(facts(result)) + labelled("Parameters", parameter_text(result.search.parameters));
  text += formula_lines(result.model);
  text += share_lines("Importance", result.importance) + share_lines("Chosen in", result.stability);
  if (!result.front.empty()) text += front_lines(result);
  return fmt::format("{}\n{}\n{}", text, error_table(result).text(), labelled("", judge(result).text));
}

std::string summary(const BacktestResult& result) {
  return fmt::format("{}\n{}\n{}", fact_lines(facts(result)), test_table(result.test, result.baselines).text(),
                     labelled("", judge(result.test, result.baselines, result.test_rows).text));
}

std::string summary(const ProblemResult& result) {
  return fact_lines(facts(result)) +
         (result.front.items().empty() ? labelled("Parameters", parameter_text(result.search.parameters)) : "");
}

}  // namespace flockfit::report
