#include "cli/console.hpp"
#include "cli/models/predict.hpp"
#include "cli/perform.hpp"
#include "cli/study/studies.hpp"
#include "io/table/read_table.hpp"
#include "report/model_description.hpp"
#include "report/table_description.hpp"

namespace flockfit::cli {
namespace {

std::string inspection(const Invocation& invocation) {
  const bool as_json = invocation.has("json");
  const auto describe = [&](const auto& file) {
    return as_json ? report::describe_as_json(file) : report::describe(file);
  };
  const std::filesystem::path path = invocation.operands.front();
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".toml") return describe_pipeline(job_for_pipeline(invocation), as_json);
  Job job = job_for_table(invocation);
  if (extension == ".json") return describe(load_model(path, job.catalog));
  const data::Table table = data::read_table(path, job.pipeline.data.read);
  if (!invocation.has("quiet")) print_notes(table.notes);
  return describe(table);
}

}  // namespace

std::vector<Command> inspect_commands() {
  return {{"inspect",
           {"FILE"},
           "Show how a table, pipeline or model is understood",
           {{"json", "", "Print JSON"}, set_option()},
           [](const Invocation& invocation) {
             print_result(inspection(invocation));
             return 0;
           }}};
}

}  // namespace flockfit::cli
