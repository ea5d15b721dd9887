#include "report/result_csv.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "io/files.hpp"
#include "io/table/csv_writer.hpp"

namespace flockfit::report {
namespace {

/// The fold, from 1, in which each training row was held out; 0 if it never was.
Indices folds_of_rows(const data::Validation& validation, std::size_t rows) {
  Indices folds(rows, 0);
  if (validation.method == ValidationMethod::loo) {
    for (std::size_t row = 0; row < rows; ++row) folds[row] = row + 1;
  }
  for (std::size_t fold = 0; fold < validation.folds.size(); ++fold) {
    for (const std::size_t row : validation.folds[fold].held) folds.at(row) = fold + 1;
  }
  return folds;
}

std::string prediction_rows(const data::Samples& samples, const Vector& predicted, std::string_view part,
                            const Indices& folds, const data::Schema& schema) {
  const Vector actual = samples.actual();
  return data::csv_rows(samples.size(), [&](data::CsvWriter& csv, std::size_t row) {
    csv.cell(samples.rows[row]).cell(part);
    folds.empty() || folds[row] == 0 ? csv.cell("") : csv.cell(folds[row]);
    csv.cell(actual[row]).cell(predicted[row]);
    if (!samples.steps.empty()) {
      csv.cell(schema.time_text(samples.times[row])).cell(schema.time_text(samples.origins[row]));
      csv.cell(samples.steps[row]);
    }
    csv.end_row();
  });
}

}  // namespace

void write_evaluations_csv(const std::filesystem::path& folder, const Evaluations& evaluations) {
  const bool trials = evaluations.trials.size() > 1;
  const bool counts =
      std::ranges::any_of(evaluations.list, [](const Evaluation& one) { return one.feature_count > 0; });
  data::CsvWriter header;
  header.cell("evaluation").cell("stage").cell("generation").cell("rows");
  if (trials) header.cell("trial");
  if (counts) header.cell("feature_count");
  header.cells(evaluations.parameters).row("score");
  File file(folder / "evaluations.csv", O_WRONLY | O_CREAT | O_TRUNC);
  file.write(header.text());

  constexpr std::size_t cells_a_piece = 1 << 18;
  const std::size_t rows_a_piece = cells_a_piece / (evaluations.parameters.size() + 5) + 1;
  for (std::size_t first = 0; first < evaluations.list.size(); first += rows_a_piece) {
    const std::size_t count = std::min(rows_a_piece, evaluations.list.size() - first);
    const auto write_row = [&](data::CsvWriter& csv, std::size_t offset) {
      const Evaluation& one = evaluations.list[first + offset];
      csv.cell(first + offset + 1).cell(evaluations.stages[one.stage]).cell(one.generation).cell(one.rows);
      if (trials) csv.cell(evaluations.trials[one.trial]);
      if (counts) csv.cell(one.feature_count);
      csv.cells(evaluations.parameters_of(one)).row(one.score);
    };
    file.write(data::csv_rows(count, write_row, rows_a_piece / 64 + 1));
  }
  file.sync();
}

std::string predictions_csv(const FitResult& result) {
  const data::Samples& train = result.dataset->train;
  const data::Samples& test = result.dataset->test;
  data::CsvWriter header;
  header.cell("row").cell("part").cell("fold").cell("actual").cell("predicted");
  if (!train.steps.empty()) header.cell("time").cell("origin").cell("step");
  header.end_row();
  const data::Schema& schema = result.dataset->schema;
  return header.text() +
         prediction_rows(
             train, result.train_predicted, "train",
             result.search.objective == "evidence" ? Indices() : folds_of_rows(result.validation, train.size()),
             schema) +
         prediction_rows(test, result.test_predicted, "test", {}, schema);
}

std::string front_csv(const std::vector<FrontPoint>& front) {
  std::vector<std::string> parameters;
  std::map<std::string, std::size_t> columns;
  for (const FrontPoint& point : front) {
    for (const Named& parameter : point.parameters) {
      if (columns.emplace(parameter.name, parameters.size()).second) parameters.push_back(parameter.name);
    }
  }
  data::CsvWriter csv;
  csv.cell("feature_count").cell("score").cell("standard_error").cell("features").cells(parameters);
  csv.row("test_rmse", "chosen", "model");
  for (const FrontPoint& point : front) {
    std::vector<double> values(parameters.size(), std::numeric_limits<double>::quiet_NaN());
    for (const Named& parameter : point.parameters) values[columns[parameter.name]] = parameter.value;
    csv.cell(point.features.size()).cell(point.score).cell(point.standard_error).cell(join(point.features, ";"));
    csv.cells(values).row(point.test_rmse, point.chosen ? 1 : 0, front_model_file(point));
  }
  return csv.text();
}

std::string front_csv(const ProblemResult& result) {
  data::CsvWriter csv;
  for (std::size_t index = 1; index <= result.front.values().front().size(); ++index)
    csv.cell(fmt::format("f{}", index));
  csv.cells(result.search.evaluations.parameters).end_row();
  for (std::size_t index = 0; index < result.front.items().size(); ++index) {
    csv.cells(result.front.values()[index]).cells(result.front.items()[index]).end_row();
  }
  return csv.text();
}

std::string stability_csv(const std::vector<Named>& stability) {
  data::CsvWriter csv;
  csv.row("feature", "frequency");
  for (const Named& feature : stability) csv.row(feature.name, feature.value);
  return csv.text();
}

std::string front_model_file(const FrontPoint& point) {
  return fmt::format("front/model-{}.json", point.features.size());
}

}  // namespace flockfit::report
