#include "cli/perform.hpp"

#include <chrono>
#include <optional>
#include <thread>

#include "base/error.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "pipeline/reader.hpp"
#include "pipeline/unused_keys.hpp"
#include "search/cluster.hpp"

namespace flockfit::cli {
namespace {

study::Job empty_job(const Invocation& invocation) {
  return {.catalog = host::Catalog(invocation.plugin_folders()),
          .destination = {invocation.text("out"), invocation.operands.front(), invocation.has("force"),
                          invocation.has("resume")}};
}

void perform_job(study::Job job, study::Outcome (*study)(const study::Job&), search::Cluster* cluster,
                 const Invocation& invocation) {
  const bool quiet = invocation.has("quiet");
  const bool speaks = cluster == nullptr || cluster->rank() == 0;
  if (speaks && !quiet) print_notes(pipeline::unused_keys(job.pipeline, invocation.command));
  std::optional<Progress> progress;
  if (speaks && !quiet) progress.emplace(job.pipeline.search ? job.pipeline.search->limits.seconds : 0);
  job.services = {.cluster = cluster, .watcher = progress ? &*progress : nullptr};
  const study::Outcome outcome = study(job);
  progress.reset();
  if (!speaks) return;
  if (!quiet) print_notes(outcome.notes);
  print_result(outcome.text);
  flush_results();
  print_warnings(outcome.warnings);
}

}  // namespace

std::vector<Option> study_options() {
  return {{"out", "DIR", "The folder for results (default: a new one under flockfit-runs)"},
          set_option(),
          {"force", "", "Replace the results of an earlier run in the folder"},
          {"resume", "", "Carry on from the folder's journal"}};
}

study::Job job_for_pipeline(const Invocation& invocation) {
  study::Job job = empty_job(invocation);
  job.pipeline = pipeline::read_pipeline(invocation.operands.front(), invocation.all("set"), job.catalog);
  job.automatic = !job.pipeline.search;
  return job;
}

study::Job job_for_table(const Invocation& invocation) {
  if (const std::string& file = invocation.operands.front(); lowercase(file).ends_with(".toml")) {
    throw InputError("{0} is a pipeline, and not a table. Use `flockfit run {0}`.", file);
  }
  std::vector<std::string> settings = invocation.all("set");
  if (invocation.has("target")) settings.push_back(pipeline::texts_setting("data.target", invocation.all("target")));
  study::Job job = empty_job(invocation);
  job.pipeline = pipeline::pipeline_for_table(invocation.operands.front(), settings, job.catalog);
  job.automatic = true;
  return job;
}

int perform(const Invocation& invocation, study::Outcome (*study)(const study::Job&),
            study::Job (*make_job)(const Invocation&)) {
  search::Cluster* const cluster = search::join_cluster();
  catch_interrupts();
  try {
    perform_job(make_job(invocation), study, cluster, invocation);
  } catch (...) {
    if (cluster == nullptr) throw;
    // Most errors strike every rank at once. The first then ends the others before they repeat its message.
    if (cluster->rank() > 0) std::this_thread::sleep_for(std::chrono::seconds(1));
    cluster->abort(report_current_error());
  }
  if (cluster != nullptr) cluster->leave();
  return 0;
}

}  // namespace flockfit::cli
