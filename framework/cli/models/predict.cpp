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

/// Turns pieces of a table into CSV. Nothing is written before the first piece has been understood.
class PredictionStream {
 public:
  PredictionStream(const model::Model& model, std::optional<double> level)
      : model_(model),
        watch_(model),
        empty_columns_(model.schema),
        header_(level ? "predicted,lower,upper\n" : "predicted\n") {
    if (level) half_width_ = model.intervals.half_width(*level);
  }

  void consume(const data::Table& piece) {
    Notes warnings = piece.notes;
    const Matrix x = data::feature_matrix(model_.schema.features, piece, data::positions(0, piece.rows()), warnings);
    warn(warnings);
    empty_columns_.look_at(piece);
    print_warnings(watch_.look_at(x));
    write(model_.predict(x), Vector::Constant(x.rows(), half_width_.value_or(0)));
  }

  void consume(const RowForecasts& forecasts) {
    warn(forecasts.warnings);
    write(forecasts.predicted, forecasts.half_widths);
  }

  void finish() {
    print_warnings(watch_.total());
    print_warnings(empty_columns_.warnings());
  }

 private:
  void write(const Vector& predicted, const Vector& half_widths) {
    print_result(std::exchange(header_, "") +
                 data::csv_rows(predicted.size(), [&](data::CsvWriter& csv, std::size_t row) {
                   const double value = predicted[row];
                   csv.cell_or_nan(value);
                   if (half_width_) csv.cell(value - half_widths[row]).cell(value + half_widths[row]);
                   csv.end_row();
                 }));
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
  std::string header_;
  std::optional<double> half_width_;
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
