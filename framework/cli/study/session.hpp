#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/stopwatch.hpp"
#include "cli/study/job.hpp"
#include "cli/study/journal.hpp"
#include "cli/study/results_folder.hpp"
#include "experiments/compare/compare.hpp"
#include "report/results.hpp"
#include "report/targets_report.hpp"

namespace flockfit::cli {

/// One study of one target or problem: its resolved pipeline, its folder and its journal.
class Session {
 public:
  /// `job` has its defaults filled in, and must outlive it. `data` is the hash of what it reads.
  Session(const Job& job, std::string_view command, Hash data, Stopwatch watch);

  [[nodiscard]] const search::Context& context() const { return context_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path; }

  /// The time since the command began to read its data.
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

  /// The report's files and pipeline.toml replace earlier results together. Of several ranks, only the first writes.
  void publish(const std::shared_ptr<const report::Report>& report);
  /// Null if no folder is wanted.
  [[nodiscard]] Journal* journal() { return journal_.get(); }
  /// Absent until a report is published.
  [[nodiscard]] const std::optional<report::TargetDigest>& digest() const { return digest_; }

  /// The results folder of all ranks. The first rank locks it, and sends its path to the others.
  struct SharedFolder {
    SharedFolder(const Job& job, const ResultsFolder::Needs& needs);

    std::optional<ResultsFolder> owned;
    std::filesystem::path path;
  };

 private:
  const Destination& destination_;
  Stopwatch watch_;
  std::string pipeline_text_;
  /// Declared before the folder, so that ranks which disagree throw before they touch it.
  Fingerprint fingerprint_;
  SharedFolder folder_;
  std::unique_ptr<Journal> journal_;
  search::Context context_;
  std::optional<report::TargetDigest> digest_;
};

/// The report of a result, which it keeps alive.
template <class Result>
std::shared_ptr<const report::Report> shared_report(Result result) {
  const auto both = std::make_shared<std::pair<Result, report::Report>>(std::move(result), report::Report());
  both->second = report::report_of(both->first);
  return {both, &both->second};
}

/// Sets the result's time to that of the whole study, and publishes its report.
template <class Result>
Outcome publish(Session& session, Result result) {
  result.seconds = session.seconds();
  Outcome outcome{"", result.notes, result.warnings};
  const auto report = shared_report(std::move(result));
  session.publish(report);
  outcome.text = report::summary(*report);
  return outcome;
}

/// Runs `study` in a new session. The outcome ends with where the results are.
Outcome in_session(const Job& job, std::string_view command, Hash data, Stopwatch watch,
                   const std::function<Outcome(Session&)>& study);

/// Plans one target of these tables again. `job` is as the user gave it, and `tables` must outlive the function.
[[nodiscard]] experiments::Replan replanner(const Job& job, const data::Tables& tables,
                                            const std::vector<std::string>& targets, const std::string& target);

using TableStudy = std::function<Outcome(Session&, const tune::FitPlan&, const experiments::Replan&)>;

/// Reads the tables, and studies each target in a session of its own.
Outcome study_targets(const Job& job, std::string_view command, const TableStudy& study);

}  // namespace flockfit::cli
