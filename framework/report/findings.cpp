#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/names.hpp"
#include "base/wording.hpp"
#include "report/result_csv.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

std::vector<std::string> error_row(const std::string& label, const model::Errors& errors) {
  return {label, figure(errors.rmse), figure(errors.mae),
          std::isfinite(errors.r2) ? fmt::format("{:.4f}", errors.r2) : "-"};
}

std::string data_fact(const RunResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const std::size_t all = dataset.schema.features.size();
  const std::size_t kept = result.model.schema.features.size();
  return fmt::format("{} from {}{}; {}, {}", dataset.schema.target, kept == all ? "" : fmt::format("{} of ", kept),
                     counted(all, "feature"), counted(distinct_rows(dataset.train), "training row"),
                     counted(distinct_rows(dataset.test), "test row"));
}

std::string search_fact(const SearchResult& search, double seconds) {
  if (search.stopped_by == "nothing-to-search") return "none: every parameter is fixed";
  const std::string& stop = search.stopped_by;
  const bool limit = stop == "patience" || stop == "seconds" || stop == "generations";
  const std::string ending = stop == "evaluations" ? "" : limit ? ", stopped by search." + stop : ", " + stop;
  return fmt::format("{}; {} in {:.{}f} s{}", search.optimizer, counted(search.evaluations.list.size(), "evaluation"),
                     seconds, seconds < 0.1 ? 3 : 2, ending);
}

std::string score_fact(const RunResult& result) {
  const std::string score = fmt::format("{} {}", result.search.objective, figure(result.search.score));
  if (result.search.objective == "evidence") return score + " (lower is better)";
  const std::size_t folds = result.validation.folds.size();
  const std::string zeros = result.search.objective == "mape" ? "%, over rows whose target is not zero," : "";
  switch (result.validation.method) {
    case data::Method::kfold:
      return fmt::format("{}{} by {}-fold validation", score, zeros, folds);
    case data::Method::loo:
      return fmt::format("{}{} by leave-one-out", score, zeros);
    case data::Method::holdout:
      return fmt::format("{}{} on held-out rows", score, zeros);
    default:
      return fmt::format("{}{} over {}", score, zeros, counted(folds, "rolling fold"));
  }
}

}  // namespace

std::size_t distinct_rows(const data::Samples& samples) {
  if (samples.steps.empty()) return samples.size();
  std::vector<double> times = samples.times;
  std::ranges::sort(times);
  return std::unique(times.begin(), times.end()) - times.begin();
}

TextTable test_table(const model::Errors& test, std::span<const Baseline> baselines) {
  TextTable table{{{"", "RMSE", "MAE", "R²"}, error_row("Test: this model", test)}};
  std::vector<Baseline> ranked(baselines.begin(), baselines.end());
  std::ranges::stable_sort(ranked, {}, [](const Baseline& baseline) {
    return std::pair(baseline.kind == Baseline::Kind::untuned, std::fmin(baseline.test.rmse, HUGE_VAL));
  });
  for (const Baseline& baseline : ranked) {
    // Without a season it is the naive forecast again.
    if (baseline.kind == Baseline::Kind::seasonal_naive && baseline.season == 1) continue;
    table.rows.push_back(error_row("Test: " + baseline_title(baseline), baseline.test));
  }
  return table;
}

TextTable error_table(const RunResult& result) {
  TextTable table = test_table(result.test, result.baselines);
  if (result.dataset->test.size() == 0) table.rows.resize(1);
  if (!result.outer.empty()) {
    table.rows.push_back(error_row("Mean of " + counted(result.outer.size(), "outer fold"), mean_errors(result.outer)));
  }
  if (std::isfinite(result.held_out.rmse)) table.rows.push_back(error_row("Validation", result.held_out));
  table.rows.push_back(error_row("Training", result.train));
  return table;
}

std::string parameter_text(const std::vector<Named>& parameters) {
  std::vector<std::string> parts;
  for (auto first = parameters.begin(); first != parameters.end();) {
    const auto last = std::find_if(first + 1, parameters.end(),
                                   [&](const Named& p) { return p.block.empty() || p.block != first->block; });
    const auto [low, high] = std::ranges::minmax_element(first, last, {}, &Named::value);
    parts.push_back(last - first == 1 ? fmt::format("{} = {:.6g}", first->name, first->value)
                                      : fmt::format("{} = {} to {} by feature", first->block, figure(low->value),
                                                    figure(high->value)));
    first = last;
  }
  return first_few(parts, 8);
}

std::vector<Fact> key_figures(const std::string& part, const model::Errors& errors) {
  const std::vector<std::string> row = error_row(part, errors);
  std::vector<Fact> figures{{part + " RMSE", row[1]}, {part + " MAE", row[2]}, {part + " R²", row[3]}};
  std::erase_if(figures, [](const Fact& fact) { return fact.text == "-"; });
  return figures;
}

std::vector<Fact> facts(const RunResult& result) {
  const std::string scale = result.scale == data::Scale::none ? "no" : name_of(result.scale);
  std::vector<Fact> all{{"Data", data_fact(result)},
                        {"Split", result.dataset->split.reason},
                        {"Search", search_fact(result.search, result.seconds)},
                        {"Score", score_fact(result)},
                        {"Kernel", fmt::format("{}, with {} scaling", result.kernel, scale)}};
  if (result.selects_features) all.push_back({"Features", first_few(feature_names(result.model.schema), 30)});
  if (result.dataset->form == "change") all.push_back({"Form", "the change from the last known value"});
  if (!result.approximation.empty()) all.push_back({"Solver", result.approximation});
  if (result.refitted) all.push_back({"Refit", "the saved model also learned the test rows, after they were scored"});
  return all;
}

std::vector<Fact> facts(const ProblemResult& result) {
  return {
      {"Problem", fmt::format("{}, {}", result.problem, counted(result.search.parameters.size(), "dimension"))},
      {"Search", search_fact(result.search, result.seconds)},
      result.front_points.empty()
          ? Fact{"Best", figure(result.search.score)}
          : Fact{"Front", fmt::format("{}; hypervolume {}", counted(result.front_points.size(), "undominated point"),
                                      figure(result.hypervolume))}};
}

}  // namespace flockfit::report
