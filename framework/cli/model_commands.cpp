#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/models/predict.hpp"
#include "io/pipeline/reader.hpp"
#include "model/c_export.hpp"

namespace flockfit::cli {
namespace {

/// A program at the other end of a pipe may wait for its answer before it sends more.
void write_at_once(std::string_view lines) {
  print_result(lines);
  flush_results();
}

int predict_command(const Invocation& invocation) {
  host::Catalog catalog(invocation.plugin_folders());
  model::Model model = load_model(invocation.operands[0], catalog);
  model.schema.read = pipeline::with_settings(model.schema.read, invocation.all("set"));
  predict(model, invocation.operands[1], invocation.number("interval"), {write_at_once, print_warnings});
  return 0;
}

int export_command(const Invocation& invocation) {
  if (const std::string format = invocation.text("format", "c"); format != "c") {
    throw InputError("--format is '{}', but the only format is c", format);
  }
  try {
    model::require_c_prefix(invocation.text("prefix", "model"));
  } catch (const InputError& problem) {
    throw InputError("--prefix: {}", problem.what());
  }
  host::Catalog catalog(invocation.plugin_folders());
  print_result(model::c_header(load_model(invocation.operands[0], catalog), invocation.text("prefix", "model")));
  return 0;
}

}  // namespace

std::vector<Command> model_commands() {
  return {{.name = "predict",
           .operands = {"MODEL", "DATA"},
           .summary = "Predict each row of DATA (- for standard input), as CSV",
           .options = {{"interval", "LEVEL", "Add lower and upper bounds that hold this share of rows, such as 0.9"},
                       set_option()},
           .run = predict_command},
          {.name = "export",
           .operands = {"MODEL"},
           .summary = "Print the model as a C header with no dependencies",
           .options = {{"format", "FORMAT", "The language: c (the default)"},
                       {"prefix", "NAME", "Call the function NAME_predict (default: model)"}},
           .run = export_command}};
}

}  // namespace flockfit::cli
