#include "cli/study/session.hpp"

#include <fmt/format.h>

#include <set>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "cli/signals.hpp"
#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/unused_keys.hpp"
#include "search/cluster.hpp"

namespace flockfit::cli {
namespace {

std::size_t rank_in(const search::Cluster* cluster) {
  return cluster == nullptr ? 0 : cluster->rank();
}

constexpr const char* saved_pipeline = "pipeline.toml";

ResultsFolder::Needs needs_of_parent(const Job& job) {
  ResultsFolder::Needs needs;
  if (job.pipeline.compare) needs.inputs = job.pipeline.compare->tables;
  needs.inputs.insert(needs.inputs.end(),
                      {job.pipeline.data.path, job.pipeline.data.test_path, job.destination.source});
  return needs;
}

ResultsFolder::Needs needs_of_session(const Job& job) {
  ResultsFolder::Needs needs = needs_of_parent(job);
  // The pipeline that an earlier run saved there can be run in place, and is then saved again.
  std::erase_if(needs.inputs,
                [&](const auto& input) { return is_same_file(input, job.destination.folder / saved_pipeline); });
  needs.journals = job.services.cluster == nullptr ? 1 : job.services.cluster->size();
  needs.outputs = {saved_pipeline};
  return needs;
}

void add_outcome(Outcome& all, const Outcome& one, const std::string& target) {
  all.text += (all.text.empty() ? "" : "\n") + one.text;
  for (const std::string& note : one.notes) all.notes.push_back(fmt::format("{}: {}", target, note));
  for (const std::string& warning : one.warnings) all.warnings.push_back(fmt::format("{}: {}", target, warning));
}

}  // namespace

Session::SharedFolder::SharedFolder(const Job& job, const ResultsFolder::Needs& needs) {
  if (!job.destination.is_wanted) return;
  search::Cluster* const cluster = job.services.cluster;
  if (rank_in(cluster) == 0) path = owned.emplace(job.destination, needs).path();
  if (cluster == nullptr) return;
  path = cluster->all_gather(path.native()).front();
  std::filesystem::create_directories(path);
}

Session::Session(const Job& job, std::string_view command, Hash data, Stopwatch watch)
    : destination_(job.destination),
      watch_(watch),
      pipeline_text_(pipeline::to_toml(job.pipeline, job.catalog)),
      fingerprint_(checked_fingerprint(job, command, data)),
      folder_(job, needs_of_session(job)),
      journal_(destination_.is_wanted
                   ? std::make_unique<Journal>(folder_.path, rank_in(job.services.cluster), fingerprint_)
                   : nullptr),
      context_{"", job.pipeline.seed, {journal_.get(), job.services.cluster, job.services.progress}} {
  if (journal_ && destination_.resume) journal_->resume();
}

void Session::publish(const std::shared_ptr<const report::Report>& report) {
  if (journal_) journal_->flush();
  if (destination_.receive) destination_.receive(report);
  digest_ = {report->subject, report->verdict, report->useful, report->highlights, folder_.path.filename()};
  if (!folder_.owned) return;
  context_.announce("Writing the results");
  folder_.owned->publish([&](const std::filesystem::path& folder) {
    write_file(folder / saved_pipeline, pipeline_text_);
    report::write_folder(folder, *report);
  });
}

Outcome in_session(const Job& job, std::string_view command, Hash data, Stopwatch watch,
                   const std::function<Outcome(Session&)>& study) {
  Session session(job, command, data, watch);
  defer_interrupts();
  Outcome outcome = study(session);
  append(outcome.notes, pipeline::unused_by_search(job.pipeline, job.catalog.with(job.pipeline.labels)));
  Journal* const journal = session.journal();
  if (journal == nullptr) return outcome;
  journal->flush();
  if (job.destination.resume && journal->empty()) {
    outcome.notes.emplace_back("The folder had nothing to resume, so the run started from the beginning.");
  } else if (job.destination.resume) {
    outcome.notes.push_back(fmt::format("Resumed with {} from the journal.", counted(journal->reused, "score")));
  }
  const std::filesystem::path page = session.folder() / report::page_name;
  outcome.text += "\nResults: " + session.folder().string() + "\n";
  if (session.digest()) outcome.text += "Report:  " + page.string() + "\n";
  if (stop_requested())
    outcome.warnings.emplace_back("Interrupted. The same command with --resume carries on from here.");
  return outcome;
}

experiments::Replan replanner(const Job& job, const data::Tables& tables, const std::vector<std::string>& targets,
                              const std::string& target) {
  return [job, &tables, targets, target](std::uint64_t seed) {
    Job single = job;
    single.pipeline.seed = seed;
    return plan_target(single, tables, targets, target);
  };
}

Outcome study_targets(const Job& job, std::string_view command, const TableStudy& study) {
  const Stopwatch watch;
  const data::Tables tables = data::read_tables(job.pipeline.data);
  Hash content;
  hash_tables(tables, content);
  // Ranks with different tables might not even find the same targets.
  if (job.services.cluster != nullptr) checked_fingerprint(job, command, content);
  const std::vector<std::string> targets = data::target_names(tables, job.dataset_spec());
  std::vector<report::TargetDigest> digests;
  const auto study_target = [&](Job single, const std::string& target, Stopwatch since) {
    const experiments::Replan replan = replanner(single, tables, targets, target);
    const tune::FitPlan plan = plan_target(single, tables, targets, target);
    return in_session(single, command, content, since, [&](Session& session) {
      Outcome outcome = study(session, plan, replan);
      if (const auto& digest = session.digest()) digests.push_back(*digest);
      return outcome;
    });
  };
  if (targets.size() == 1) return study_target(job, targets.front(), watch);

  ResultsFolder::Needs needs = needs_of_parent(job);
  needs.outputs = {report::page_name, report::targets_document};
  Session::SharedFolder parent(job, needs);
  Outcome all;
  std::set<std::string> subfolders;
  for (const std::string& target : targets) {
    if (stop_requested() && job.services.cluster == nullptr) break;
    Job single = job;
    single.destination.folder = parent.path / ResultsFolder::subfolder_for(target, subfolders);
    add_outcome(all, study_target(single, target, {}), target);
  }
  if (stop_requested()) return all;
  const report::Report summary = report::report_of(digests);
  all.text += "\n" + report::summary(summary);
  // An earlier run of one target may have left a model here, which would pass for one of this run's. The summary
  // replaces it, but only with --force.
  if (parent.owned && (job.destination.force || Journal::files_in(parent.path).empty())) {
    parent.owned->publish([&](const std::filesystem::path& folder) { report::write_folder(folder, summary); });
    all.text += "\nReport:  " + (parent.path / report::page_name).string() + "\n";
  }
  return all;
}

}  // namespace flockfit::cli
