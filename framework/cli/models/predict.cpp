#include <cmath>
#include <set>
#include <utility>

#include "cli/commands.hpp"
#include "cli/models/saved_model.hpp"
#include "io/pipeline/reader.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/table/csv_writer.hpp"
#include "io/table/read_table.hpp"
#include "model/extrapolation.hpp"

namespace flockfit::cli {
namespace {

std::string header_of(const data::Schema& schema, bool with_intervals) {
  data::CsvWriter csv;
  csv.cell("predicted");
  for (const std::string& label : schema.classes) csv.cell("p[" + label + "]");
  if (with_intervals) schema.classes.empty() ? csv.cell("lower").cell("upper") : csv.cell("set");
  csv.end_row();
  return csv.text();
}

/// Turns pieces of a table into CSV. Nothing is written before the first piece has been understood.
class PredictionStream {
 public:
  PredictionStream(const model::Model& model, std::optional<double> level)
      : model_(model),
        watch_(model),
        empty_columns_(model.schema),
        level_(level),
        header_(header_of(model.schema, level.has_value())) {}

  void consume(const data::Table& piece) {
    Notes warnings = piece.notes;
    const Matrix x = data::feature_matrix(model_.schema.features, piece, data::positions(0, piece.rows()), warnings);
    warn(warnings);
    empty_columns_.look_at(piece);
    print_warnings(watch_.look_at(x));
    const Matrix predicted = model_.predict(x);
    if (!model_.schema.classes.empty()) return write_classes(predicted);
    write_numbers(level_ ? model_.with_intervals(x, predicted, *level_) : model::Bounded{predicted});
  }

  void consume(const RowForecasts& forecasts) {
    warn(forecasts.warnings);
    write_numbers(forecasts.rows);
  }

  void finish() {
    print_warnings(watch_.total());
    print_warnings(empty_columns_.warnings());
  }

 private:
  void write_numbers(const model::Bounded& rows) {
    write(data::csv_rows(rows.predicted.size(), [&](data::CsvWriter& csv, std::size_t row) {
      csv.cell_or_nan(rows.predicted[row]);
      if (level_) csv.cell(rows.lower[row]).cell(rows.upper[row]);
      csv.end_row();
    }));
  }

  void write_classes(const Matrix& probabilities) {
    const std::vector<std::string>& labels = model_.schema.classes;
    const Indices decided = model_.decide(probabilities);
    const std::vector<Indices> sets = level_ ? model_.class_sets(probabilities, *level_) : std::vector<Indices>();
    write(data::csv_rows(decided.size(), [&](data::CsvWriter& csv, std::size_t row) {
      csv.cell(labels[decided[row]]);
      for (const double probability : probabilities.row(row)) csv.cell(probability);
      if (level_) csv.cell(join(data::picked(labels, sets[row]), "|"));
      csv.end_row();
    }));
  }

  void write(const std::string& lines) {
    print_result(std::exchange(header_, "") + lines);
    // A program at the other end of a pipe may wait for its answer before it sends more.
    flush_results();
  }

  /// Gives each warning once, and a limited number in all, since a stream may never end.
  void warn(const Notes& warnings) {
    constexpr std::size_t most_warnings = 20;
    for (const std::string& warning : warnings) {
      if (said_.size() < most_warnings && said_.insert(warning).second) print_warnings({warning});
    }
  }

  const model::Model& model_;
  model::ExtrapolationWatch watch_;
  data::EmptyColumnWatch empty_columns_;
  std::optional<double> level_;
  std::string header_;
  std::set<std::string> said_;
};

}  // namespace

int predict_command(const Invocation& invocation) {
  model::Model model = load_model(invocation);
  model.schema.read = pipeline::with_settings(model.schema.read, invocation.all("set"));
  const std::filesystem::path path = invocation.operands[1];
  const std::optional<double> level = interval_level(invocation, model);
  PredictionStream stream(model, level);
  // Lags are found by time, so no row of a series can be answered before all have been read.
  if (model.schema.is_series()) {
    stream.consume(forecast_rows(model, path, level));
    return 0;
  }
  data::stream_table(path, model.schema.read, model.schema.known_columns(),
                     [&](const data::Table& piece) { stream.consume(piece); });
  stream.finish();
  return 0;
}

}  // namespace flockfit::cli
