#include "cli/models/predict.hpp"

#include <cmath>
#include <set>
#include <utility>

#include "cli/models/forecast.hpp"
#include "io/files.hpp"
#include "io/prepare/encoding.hpp"
#include "io/table/csv_rows.hpp"
#include "io/table/read_table.hpp"
#include "model/extrapolation.hpp"
#include "model/file/model_file.hpp"

namespace flockfit::cli {
namespace {

/// Turns pieces of a table into CSV. Nothing is written before the first piece has been understood.
class PredictionStream {
 public:
  PredictionStream(const model::Model& model, std::optional<double> level, const PredictionOutput& output)
      : model_(model),
        output_(output),
        watch_(model),
        empty_columns_(model.schema),
        header_(level ? "predicted,lower,upper\n" : "predicted\n") {
    if (level) half_width_ = model.intervals.half_width(*level);
  }

  void consume(const data::Table& piece) {
    Notes warnings = piece.notes;
    const Matrix x = data::encode_rows(model_.schema.features, piece, data::positions(0, piece.rows()), warnings);
    warn(warnings);
    empty_columns_.look_at(piece);
    output_.warn(watch_.look_at(x));
    write(model_.predict(x), Vector::Constant(x.rows(), half_width_.value_or(0)));
  }

  void consume(const RowForecasts& forecasts) {
    warn(forecasts.warnings);
    write(forecasts.predicted, forecasts.half_widths);
  }

  void finish() {
    output_.warn(watch_.total());
    output_.warn(empty_columns_.warnings());
  }

 private:
  void write(const Vector& predicted, const Vector& half_widths) {
    output_.write(std::exchange(header_, "") +
                  data::csv_rows(predicted.size(), [&](data::CsvWriter& csv, std::size_t row) {
                    const double value = predicted[row];
                    // Readers of CSV skip an empty line, which would shift every later row.
                    std::isfinite(value) ? csv.cell(value) : csv.cell("NaN");
                    if (half_width_) csv.cell(value - half_widths[row]).cell(value + half_widths[row]);
                    csv.end_row();
                  }));
  }

  /// Gives each warning once, and a limited number in all, since a stream may never end.
  void warn(const Notes& warnings) {
    constexpr std::size_t most_warnings = 20;
    for (const std::string& warning : warnings) {
      if (said_.size() < most_warnings && said_.insert(warning).second) output_.warn({warning});
    }
  }

  const model::Model& model_;
  const PredictionOutput& output_;
  model::ExtrapolationWatch watch_;
  data::EmptyColumnWatch empty_columns_;
  std::string header_;
  std::optional<double> half_width_;
  std::set<std::string> said_;
};

}  // namespace

model::Model load_model(const std::filesystem::path& path, host::Catalog& catalog) {
  return model::parse_model(read_file(path), path.string(), catalog);
}

void predict(const model::Model& model, const std::filesystem::path& path, std::optional<double> level,
             const PredictionOutput& output) {
  PredictionStream stream(model, level, output);
  // Lags go by time, so no row of a series can be answered before all have been read.
  if (model.schema.is_series()) return stream.consume(forecast_rows(model, path, level));
  data::stream_table(path, model.schema.read, model.schema.known_columns(),
                     [&](const data::Table& piece) { stream.consume(piece); });
  stream.finish();
}

}  // namespace flockfit::cli
