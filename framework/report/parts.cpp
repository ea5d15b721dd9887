#include "report/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/names.hpp"
#include "base/text.hpp"
#include "io/table/csv_writer.hpp"
#include "model/file/model_file.hpp"
#include "report/class_parts.hpp"
#include "report/verdict.hpp"

namespace flockfit::report {
namespace {

/// Writes the rows in pieces, since their text takes several times the memory of their numbers.
void write_evaluations_csv(File& file, const Evaluations& evaluations, std::span<const std::string> other_names,
                           std::span<const double> other_values) {
  const bool trials = evaluations.trials.size() > 1;
  const bool counts =
      std::ranges::any_of(evaluations.list, [](const Evaluation& one) { return one.feature_count > 0; });
  data::CsvWriter header;
  header.cell("evaluation").cell("stage").cell("generation").cell("rows");
  if (trials) header.cell("trial");
  if (counts) header.cell("feature_count");
  header.cells(evaluations.parameters).cell("score").cells(other_names).end_row();
  file.write(header.text());

  constexpr std::size_t cells_per_piece = 1 << 18;
  const std::size_t rows_per_piece = cells_per_piece / (evaluations.parameters.size() + 5) + 1;
  for (std::size_t first = 0; first < evaluations.list.size(); first += rows_per_piece) {
    const std::size_t count = std::min(rows_per_piece, evaluations.list.size() - first);
    const auto write_row = [&](data::CsvWriter& csv, std::size_t offset) {
      const Evaluation& one = evaluations.list[first + offset];
      csv.cell(first + offset + 1).cell(evaluations.stages[one.stage]).cell(one.generation).cell(one.rows);
      if (trials) csv.cell(evaluations.trials[one.trial]);
      if (counts) csv.cell(one.feature_count);
      csv.cells(evaluations.parameters_of(one)).cell(one.score);
      csv.cells(other_values.subspan((first + offset) * other_names.size(), other_names.size())).end_row();
    };
    file.write(data::csv_rows(count, write_row, rows_per_piece / 64 + 1));
  }
}

std::vector<std::string> error_heading(const model::Errors& errors) {
  if (errors.classes) return {"", "accuracy", "balanced accuracy", "log loss", "AUC"};
  return {"", "RMSE", "MAE", "R²"};
}

std::string four_decimals(double number) {
  return std::isfinite(number) ? fmt::format("{:.4f}", number) : "-";
}

}  // namespace

Fact search_fact(const SearchResult& search, double seconds) {
  const Stop stop = search.stopped_by;
  if (stop == Stop::nothing_to_search) return {"Search", "none: every parameter is fixed"};
  const bool by_key = stop == Stop::patience || stop == Stop::seconds || stop == Stop::generations;
  const std::string ending = stop == Stop::evaluations ? "" : (by_key ? ", stopped by search." : ", ") + name_of(stop);
  return {"Search",
          fmt::format("{}; {} in {:.{}f} s{}", search.optimizer, counted(search.evaluations.list.size(), "evaluation"),
                      seconds, seconds < 0.1 ? 3 : 2, ending)};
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

Table parameter_table(const std::string& title, const std::vector<Named>& parameters) {
  constexpr std::size_t most_rows = 500;
  TextTable table{{{"Name", "Value"}}};
  for (const Named& parameter : std::span(parameters).first(std::min(parameters.size(), most_rows))) {
    table.rows.push_back({parameter.name, fmt::format("{:.6g}", parameter.value)});
  }
  const std::string caption = parameters.size() > most_rows ? "The rest are in result.json." : "";
  return {.title = title, .cells = table, .caption = caption, .shown = Shown::on_page};
}

std::string headline_name(bool classes) {
  return classes ? "error rate" : "RMSE";
}

std::string headline_text(double error, bool classes) {
  return classes ? fine_percent(error) : figure(error);
}

std::vector<std::string> error_row(const std::string& label, const model::Errors& errors) {
  if (const auto& classes = errors.classes) {
    return {label, fine_percent(classes->accuracy), fine_percent(classes->balanced_accuracy),
            four_decimals(classes->log_loss), four_decimals(classes->auc)};
  }
  return {label, figure(errors.rmse), figure(errors.mae), four_decimals(errors.r2)};
}

TextTable test_table(const model::Errors& test, std::span<const Baseline> baselines) {
  TextTable table{{error_heading(test), error_row("Test: this model", test)}};
  std::vector<Baseline> ranked(baselines.begin(), baselines.end());
  std::ranges::stable_sort(ranked, {}, [](const Baseline& baseline) {
    return std::pair(baseline.kind == Baseline::Kind::untuned, std::fmin(baseline.test.headline(), HUGE_VAL));
  });
  for (const Baseline& baseline : ranked) {
    // With a season of one step, it equals the naive forecast.
    if (baseline.kind == Baseline::Kind::seasonal_naive && baseline.season == 1) continue;
    table.rows.push_back(error_row("Test: " + baseline_title(baseline), baseline.test));
  }
  return table;
}

std::vector<Fact> error_highlights(const std::string& part, const model::Errors& errors) {
  const std::vector<std::string> row = error_row(part, errors);
  const std::vector<std::string> names = error_heading(errors);
  std::vector<Fact> figures;
  for (std::size_t k = 1; k < row.size(); ++k) {
    if (row[k] != "-") figures.push_back({part + " " + names[k], row[k]});
  }
  return figures;
}

std::string predictions_csv(const model::Model& model, const std::vector<PredictedRows>& parts,
                            const data::Dataset& dataset) {
  const data::Schema& schema = model.schema;
  const bool classes = !schema.classes.empty();
  const bool series = !parts.front().samples.steps.empty();
  const bool bounds = parts.front().intervals.lower.size() > 0;
  data::CsvWriter header;
  header.cell("row").cell("part").cell("fold").cell("actual").cell("predicted");
  for (const std::string& label : schema.classes) header.cell(fmt::format("p[{}]", label));
  if (series) header.cell("time").cell("origin").cell("step");
  if (bounds) header.cell("lower").cell("upper");
  header.end_row();
  std::string text = header.text();
  for (const PredictedRows& rows : parts) {
    const data::Samples& samples = rows.samples;
    const Indices actual = classes ? data::classes_of(samples.y) : Indices();
    const Indices decided = classes ? model.decide(rows.predicted) : Indices();
    text += data::csv_rows(samples.size(), [&](data::CsvWriter& csv, std::size_t row) {
      csv.cell(samples.rows[row]).cell(rows.part);
      rows.folds.empty() || rows.folds[row] == 0 ? csv.cell("") : csv.cell(rows.folds[row]);
      classes ? csv.cell(class_label(dataset, actual[row], samples.rows[row])).cell(schema.classes[decided[row]])
              : csv.cell(samples.y(row, 0) + samples.offset[row]);
      for (const double predicted : rows.predicted.row(row)) csv.cell(predicted);
      if (series) {
        csv.cell(schema.time_text(samples.times[row])).cell(schema.time_text(samples.origins[row]));
        csv.cell(samples.steps[row]);
      }
      if (bounds) csv.cell(rows.intervals.lower[row]).cell(rows.intervals.upper[row]);
      csv.end_row();
    });
  }
  return text;
}

OutputFile model_file(const std::string& name, const model::Model& model) {
  return {name, [&model] { return model::to_text(model); }};
}

OutputFile evaluations_file(const Evaluations& evaluations, std::span<const std::string> other_names,
                            std::span<const double> other_values) {
  return {"evaluations.csv",
          [=, &evaluations](File& file) { write_evaluations_csv(file, evaluations, other_names, other_values); }};
}

}  // namespace flockfit::report
