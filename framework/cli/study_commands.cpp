// The commands that read a pipeline or a table into a job.
#include <chrono>
#include <cstdlib>
#include <optional>
#include <thread>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/models/saved_model.hpp"
#include "cli/progress.hpp"
#include "cli/signals.hpp"
#include "cli/study/problems.hpp"
#include "cli/study/studies.hpp"
#include "devtools/devtools.hpp"
#include "io/pipeline/reader.hpp"
#include "io/pipeline/unused_keys.hpp"
#include "io/table/read_table.hpp"
#include "report/input_description.hpp"
#include "report/model_description.hpp"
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
  return {.catalog = invocation.catalog(),
          .program = invocation.program,
          .destination = {invocation.text("out"), invocation.operands.front(), invocation.has("force"),
                          invocation.has("resume")}};
}

void run_and_print(Job job, Outcome (*study)(Job), search::Cluster* cluster, const Invocation& invocation) {
  const bool quiet = invocation.has("quiet");
  const bool prints = cluster == nullptr || cluster->rank() == 0;
  const std::string command = study == compare ? "compare" : invocation.command;
  if (prints && !quiet) print_notes(pipeline::unused_keys(job.pipeline, command));
  std::optional<ProgressBar> progress;
  if (prints && !quiet) progress.emplace(job.pipeline.search.limits.seconds);
  job.services = {.cluster = cluster, .progress = progress ? &*progress : nullptr};
  const Outcome outcome = study(std::move(job));
  progress.reset();
  if (!prints) return;
  if (!quiet) print_notes(outcome.notes);
  print_result(outcome.text);
  flush_results();
  print_warnings(outcome.warnings);
}

Job job_for_pipeline(const Invocation& invocation) {
  Job job = empty_job(invocation);
  job.pipeline = pipeline::read_pipeline(invocation.operands.front(), invocation.all("set"), job.catalog);
  if (invocation.command != "inspect") require_matching_program(job);
  return job;
}

Job job_for_bench(const Invocation& invocation) {
  devtools::BenchRequest request{invocation.operands};
  request.dimensions = invocation.count("dimensions").value_or(request.dimensions);
  request.evaluations = invocation.count("evaluations").value_or(request.evaluations);
  request.repeats = invocation.count("repeats").value_or(request.repeats);
  request.seed = invocation.count("seed").value_or(request.seed);
  Job job = empty_job(invocation);
  job.pipeline = devtools::bench_pipeline(request, job.catalog);
  job.destination.is_wanted = invocation.has("out");
  return job;
}

Job job_for_table(const Invocation& invocation) {
  if (const std::string& file = invocation.operands.front(); lowercase(file).ends_with(".toml")) {
    throw InputError("{0} is a pipeline, and not a table. Use `flockfit run {0}`.", file);
  }
  std::vector<std::string> settings = invocation.all("set");
  if (invocation.has("target")) settings.push_back(pipeline::texts_setting("data.target", invocation.all("target")));
  if (invocation.has("effort")) settings.push_back(pipeline::text_setting("search.effort", invocation.text("effort")));
  Job job = empty_job(invocation);
  job.pipeline = pipeline::pipeline_for_table(invocation.operands.front(), settings, job.catalog);
  job.pipeline.automatic = !job.pipeline.compare;
  return job;
}

/// Runs a study, alone or as one of mpirun's ranks, and returns the exit status.
int run_study(const Invocation& invocation, Outcome (*study)(Job), Job (*make_job)(const Invocation&)) {
  search::Cluster* const cluster = join_cluster();
  catch_interrupts();
  try {
    run_and_print(make_job(invocation), study, cluster, invocation);
  } catch (...) {
    if (cluster == nullptr) throw;
    // Most errors occur on every rank. The others wait, so that rank 0 aborts them before they repeat its message.
    if (cluster->rank() > 0) std::this_thread::sleep_for(std::chrono::seconds(1));
    cluster->abort(report_current_error());
  }
  if (cluster != nullptr) cluster->leave();
  return 0;
}

std::string inspection(const Invocation& invocation) {
  const bool as_json = invocation.has("json");
  const auto describe = [&](const auto& file) {
    return as_json ? report::describe_as_json(file) : report::describe(file);
  };
  const std::filesystem::path path = invocation.operands.front();
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".toml") return describe_pipeline(job_for_pipeline(invocation), as_json);
  Job job = job_for_table(invocation);
  if (extension == ".json") return describe(load_model(invocation));
  const data::Table table = data::read_table(path, job.pipeline.data.read);
  if (!invocation.has("quiet")) print_notes(table.notes);
  return describe(table);
}

}  // namespace

int fit_command(const Invocation& invocation) {
  return run_study(invocation, run, job_for_table);
}

int run_command(const Invocation& invocation) {
  return run_study(invocation, run, job_for_pipeline);
}

int compare_command(const Invocation& invocation) {
  return run_study(invocation, compare, job_for_pipeline);
}

int backtest_command(const Invocation& invocation) {
  return run_study(invocation, backtest, job_for_pipeline);
}

int bench_command(const Invocation& invocation) {
  return run_study(invocation, compare, job_for_bench);
}

int inspect_command(const Invocation& invocation) {
  print_result(inspection(invocation));
  return 0;
}

}  // namespace flockfit::cli
