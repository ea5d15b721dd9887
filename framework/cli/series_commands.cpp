#include "base/error.hpp"
#include "cli/console.hpp"
#include "cli/models/forecast.hpp"
#include "cli/models/predict.hpp"
#include "cli/models/update.hpp"
#include "cli/perform.hpp"
#include "cli/study/studies.hpp"
#include "io/files.hpp"
#include "io/pipeline/reader.hpp"

namespace flockfit::cli {
namespace {

int print_series_outcome(const Invocation& invocation, const Outcome& outcome) {
  if (!invocation.has("quiet")) print_notes(outcome.notes);
  print_warnings(outcome.warnings);
  print_result(outcome.text);
  return 0;
}

int forecast_command(const Invocation& invocation) {
  host::Catalog catalog(invocation.plugin_folders());
  model::Model model = load_model(invocation.operands[0], catalog);
  model.schema.read = pipeline::with_settings(model.schema.read, invocation.all("set"));
  return print_series_outcome(
      invocation, forecast(model, invocation.operands[1], invocation.count("steps"), invocation.number("interval")));
}

int update_command(const Invocation& invocation) {
  if (is_same_file(invocation.operands[1], invocation.text("out"))) {
    throw InputError("--out is {}, which this update reads. Name another file for the model.", invocation.text("out"));
  }
  require_model_destination(invocation.text("out"), invocation.operands[0], invocation.has("force"));
  host::Catalog catalog(invocation.plugin_folders());
  const model::Model model = load_model(invocation.operands[0], catalog);
  const data::ReadOptions read = pipeline::with_settings(model.schema.read, invocation.all("set"));

  return print_series_outcome(invocation, update(model, invocation.operands[1], read, invocation.text("out")));
}

}  // namespace

std::vector<Command> series_commands() {
  return {{.name = "backtest",
           .operands = {"PIPELINE"},
           .summary = "Forecast a series' test period from a sliding window",
           .options = study_options(),
           .run = [](const Invocation& invocation) { return perform(invocation, backtest); }},
          {.name = "forecast",
           .operands = {"MODEL", "HISTORY"},
           .summary = "Forecast the steps after HISTORY's last value, as CSV",
           .options = {{"steps", "N", "How many steps (default: the model's horizon)"},
                       {"interval", "LEVEL", "Add lower and upper bounds that hold this share of values, such as 0.9"},
                       set_option()},
           .run = forecast_command},
          {.name = "update",
           .operands = {"MODEL", "DATA"},
           .summary = "Learn new rows, with the same parameters",
           .options = {{"out", "FILE", "Where the updated model goes; MODEL itself is allowed"},
                       {"force", "", "Replace FILE if it exists and is not MODEL"},
                       set_option()},
           .run = update_command}};
}

}  // namespace flockfit::cli
