#include "cli/perform.hpp"

#include <chrono>
#include <optional>
#include <thread>

#include <cstdlib>
#include "base/error.hpp"
#include "base/installation.hpp"
#include "cli/console.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "io/pipeline/reader.hpp"
#include "io/pipeline/unused_keys.hpp"
#include "search/cluster.hpp"

namespace flockfit::cli {
namespace {

/// Null unless mpirun started this process among others. Throws Failure if it did and MPI cannot be loaded.
search::Cluster* join_cluster() {
  const char* ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (ranks == nullptr || std::string_view(ranks) == "1") return nullptr;
  const auto module = library_folder() / "flockfit_mpi.so";
  if (!std::filesystem::exists(module)) {
    throw Failure("this flockfit was built without MPI. Install Open MPI's development files and build it again.");
  }
  return reinterpret_cast<search::Cluster* (*)()>(load_symbol(module, "flockfit_join_cluster"))();
}

Job empty_job(const Invocation& invocation) {
  return {.catalog = host::Catalog(invocation.plugin_folders()),
          .destination = {invocation.text("out"), invocation.operands.front(), invocation.has("force"),
                          invocation.has("resume")}};
}

void perform_job(Job job, Outcome (*study)(Job), search::Cluster* cluster, const Invocation& invocation) {
  const bool quiet = invocation.has("quiet");
  const bool speaks = cluster == nullptr || cluster->rank() == 0;
  if (speaks && !quiet) print_notes(pipeline::unused_keys(job.pipeline, invocation.command));
  std::optional<ProgressBar> progress;
  if (speaks && !quiet) progress.emplace(job.pipeline.search.limits.seconds);
  job.services = {.cluster = cluster, .progress = progress ? &*progress : nullptr};
  const Outcome outcome = study(std::move(job));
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

Job job_for_pipeline(const Invocation& invocation) {
  Job job = empty_job(invocation);
  job.pipeline = pipeline::read_pipeline(invocation.operands.front(), invocation.all("set"), job.catalog);
  return job;
}

Job job_for_table(const Invocation& invocation) {
  if (const std::string& file = invocation.operands.front(); lowercase(file).ends_with(".toml")) {
    throw InputError("{0} is a pipeline, and not a table. Use `flockfit run {0}`.", file);
  }
  std::vector<std::string> settings = invocation.all("set");
  if (invocation.has("target")) settings.push_back(pipeline::texts_setting("data.target", invocation.all("target")));
  Job job = empty_job(invocation);
  job.pipeline = pipeline::pipeline_for_table(invocation.operands.front(), settings, job.catalog);
  job.pipeline.automatic = !job.pipeline.compare;
  return job;
}

int perform(const Invocation& invocation, Outcome (*study)(Job), Job (*make_job)(const Invocation&)) {
  search::Cluster* const cluster = join_cluster();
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
