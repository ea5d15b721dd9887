#include "report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <array>
#include "base/names.hpp"
#include "base/text.hpp"
#include "report/result_csv.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

std::vector<std::string> error_row(const std::string& label, const model::Errors& errors) {
  return {label, figure(errors.rmse), figure(errors.mae),
          std::isfinite(errors.r2) ? fmt::format("{:.4f}", errors.r2) : "-"};
}

std::string data_fact(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const std::size_t all = dataset.schema.features.size();
  const std::size_t kept = result.model.schema.features.size();
  return fmt::format("{} from {}{}; {}, {}", dataset.schema.target, kept == all ? "" : fmt::format("{} of ", kept),
                     counted(all, "feature"), counted(dataset.train.target_count(), "training row"),
                     counted(dataset.test.target_count(), "test row"));
}

std::string search_fact(const SearchResult& search, double seconds) {
  const Stop stop = search.stopped_by;
  if (stop == Stop::nothing_to_search) return "none: every parameter is fixed";
  const bool by_key = stop == Stop::patience || stop == Stop::seconds || stop == Stop::generations;
  const std::string ending = stop == Stop::evaluations ? "" : (by_key ? ", stopped by search." : ", ") + name_of(stop);
  return fmt::format("{}; {} in {:.{}f} s{}", search.optimizer, counted(search.evaluations.list.size(), "evaluation"),
                     seconds, seconds < 0.1 ? 3 : 2, ending);
}

std::string validation_fact(const FitResult& result) {
  constexpr std::array methods{"left out by fold", "left out in turn", "held out", "predicted from earlier rows"};
  const bool in_groups = result.held_out_method == ValidationMethod::loo && !result.dataset->train.groups.empty();
  return fmt::format("{} that {}, {}{}", counted(result.held_out_rows, "training row"),
                     result.calibrated ? "had no part in the search" : "also tuned the model",
                     methods.at(static_cast<std::size_t>(result.held_out_method)), in_groups ? " by group" : "");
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

}  // namespace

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

TextTable error_table(const FitResult& result) {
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

std::vector<Fact> facts(const FitResult& result) {
  const std::string scale = result.scale == Scale::none ? "no" : name_of(result.scale);
  std::vector<Fact> all{{"Data", data_fact(result)},
                        {"Split", result.dataset->split.reason},
                        {"Search", search_fact(result.search, result.seconds)},
                        {"Score", score_fact(result)},
                        {"Kernel", fmt::format("{}, with {} scaling", result.kernel, scale)}};
  if (result.held_out_rows > 0) all.push_back({"Validation", validation_fact(result)});
  if (result.selects_features) all.push_back({"Features", first_few(result.model.schema.feature_names(), 30)});
  if (result.dataset->form == "change") all.push_back({"Form", "the change from the last known value"});
  if (!result.approximation.empty()) all.push_back({"Solver", result.approximation});
  if (result.refitted) all.push_back({"Refit", "the saved model also learned the test rows, after they were scored"});
  return all;
}

std::vector<Fact> facts(const ProblemResult& result) {
  return {
      {"Problem", fmt::format("{}, {}", result.problem, counted(result.search.parameters.size(), "dimension"))},
      {"Search", search_fact(result.search, result.seconds)},
      result.front.items().empty()
          ? Fact{"Best", figure(result.search.score)}
          : Fact{"Front", fmt::format("{}; hypervolume {}", counted(result.front.items().size(), "undominated point"),
                                      figure(result.hypervolume))}};
}

}  // namespace flockfit::report
