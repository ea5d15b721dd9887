// `run` and `compare`, and their reports.
#include "cli/study/studies.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "io/pipeline/reader.hpp"
#include "io/pipeline/unused_keys.hpp"
#include "python/calls.hpp"
#include "python/reports.hpp"
#include "report/result_json.hpp"

namespace flockfit::python {
namespace {

/// Without a file, the settings are the whole pipeline. Without `out`, nothing is written.
py::tuple study(const std::string& command, const std::optional<std::string>& file, const Texts& settings,
                const std::optional<std::string>& out, bool force, bool resume, std::size_t threads) {
  std::vector<SharedReport> reports;
  cli::Job job{.catalog = full_catalog(),
               .destination = {out.value_or(""), file.value_or(""), force, resume, out.has_value(),
                               [&](auto report) { reports.push_back({std::move(report)}); }}};
  job.pipeline = file ? pipeline::read_pipeline(*file, settings, job.catalog)
                      : pipeline::parse_pipeline("", "the pipeline", settings, job.catalog);
  if (job.pipeline.problem && !job.pipeline.problem->variables.empty()) {
    throw InputError("[variables] are for a program. Give a Python function to flockfit.minimize.");
  }
  Notes notes = pipeline::unused_keys(job.pipeline, command);
  cli::Outcome outcome;
  interruptibly(threads, [&](const Runtime& runtime) {
    const Executor executor(runtime.threads, runtime.stop);
    job.services.progress = runtime.progress;
    outcome = (command == "compare" ? cli::compare : cli::run)(std::move(job));
  });
  append(notes, outcome.notes);
  return py::make_tuple(reports, notes, outcome.warnings);
}

/// A streamed file can only be written to a `File`, so it is given one that lives in memory.
std::string streamed_text(const report::OutputFile::Streamed& write) {
  const int descriptor = memfd_create("flockfit", MFD_CLOEXEC);
  const std::shared_ptr<void> closer(nullptr, [descriptor](void*) { close(descriptor); });
  const std::string path = fmt::format("/proc/self/fd/{}", descriptor);
  File file(path, O_WRONLY);
  write(file);
  return read_file(path);
}

Texts file_names(const SharedReport& shared) {
  Texts names{shared.report->document_name, report::page_name};
  for (const report::OutputFile& file : shared.report->files) names.push_back(file.name);
  return names;
}

std::string file_text(const SharedReport& shared, const std::string& name) {
  const report::Report& whole = *shared.report;
  if (name == report::page_name) return report::page(whole);
  if (name == whole.document_name) return report::json_text(whole.document());
  const auto file = std::ranges::find(whole.files, std::filesystem::path(name), &report::OutputFile::name);
  if (file == whole.files.end()) throw InputError("there is no file '{}'", name);
  if (const auto* text = std::get_if<report::OutputFile::Whole>(&file->content)) return (*text)();
  return streamed_text(std::get<report::OutputFile::Streamed>(file->content));
}

}  // namespace

void bind_studies(py::module_& module) {
  py::class_<SharedReport>(module, "Report")
      .def("summary", [](const SharedReport& shared) { return report::summary(*shared.report); })
      .def("names", file_names)
      .def("text", file_text, py::call_guard<py::gil_scoped_release>());
  module.def("study", study);
}

}  // namespace flockfit::python
