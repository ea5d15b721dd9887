#include "cli/models/saved_model.hpp"

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "io/files.hpp"
#include "model/c_export.hpp"
#include "model/file/model_file.hpp"

namespace flockfit::cli {
namespace {

/// The library's messages name no option of the command line, so this puts one before an InputError from `check`.
template <class Check>
void check_option(std::string_view option, Check check) try {
  check();
} catch (const InputError& problem) {
  throw InputError("{}: {}", option, problem.what());
}

}  // namespace

model::Model load_model(const Invocation& invocation, std::size_t operand) {
  host::Catalog catalog = invocation.catalog();
  const std::string& path = invocation.operands[operand];
  return model::parse_model(read_file(path), path, catalog);
}

std::optional<double> interval_level(const Invocation& invocation, const model::Model& model) {
  const std::optional<double> level = invocation.number("interval");
  if (level) check_option("--interval", [&] { static_cast<void>(model.intervals.half_width(*level)); });
  return level;
}

void print_outcome(const Invocation& invocation, const Outcome& outcome) {
  if (!invocation.has("quiet")) print_notes(outcome.notes);
  print_warnings(outcome.warnings);
  print_result(outcome.text);
}

int export_command(const Invocation& invocation) {
  if (const std::string format = invocation.text("format", "c"); format != "c") {
    throw InputError("--format is '{}', but the only format is c", format);
  }
  const std::string prefix = invocation.text("prefix", "model");
  check_option("--prefix", [&] { model::require_c_prefix(prefix); });
  print_result(model::c_header(load_model(invocation), prefix));
  return 0;
}

}  // namespace flockfit::cli
