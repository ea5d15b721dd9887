#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "base/stopwatch.hpp"
#include "cli/study/job.hpp"
#include "cli/study/journal.hpp"
#include "cli/study/results_folder.hpp"

namespace flockfit::cli {

/// One study of one target or problem: its resolved pipeline, its folder and its journal.
class Session {
 public:
  /// `job` has its defaults filled in, and must outlive it. `tables` is null for a problem.
  Session(const Job& job, std::string_view command, const data::Tables* tables, Stopwatch watch);

  [[nodiscard]] const search::Context& context() const { return context_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path; }

  /// The time since the command began to read its data.
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

  /// Calls `write` with a folder for the results, which then replace earlier ones together, with pipeline.toml. Of
  /// several ranks, only the first does.
  void publish(const std::function<void(const std::filesystem::path&)>& write);
  [[nodiscard]] Journal& journal() { return journal_; }
  [[nodiscard]] bool has_published() const { return published_; }

  /// The results folder of all ranks. The first rank locks it, and sends its path to the others.
  struct SharedFolder {
    SharedFolder(const Job& job, const ResultsFolder::Needs& needs);

    std::optional<ResultsFolder> owned;
    std::filesystem::path path;
  };

 private:
  Stopwatch watch_;
  std::string pipeline_text_;
  /// Declared before the folder, so that ranks which disagree throw before they touch it.
  Fingerprint fingerprint_;
  SharedFolder folder_;
  Journal journal_;
  search::Context context_;
  bool published_ = false;
};

using TableStudy = std::function<Outcome(Session&, const tune::FitPlan&)>;
using ProblemStudy = std::function<Outcome(Session&, const experiments::ProblemPlan&)>;

/// Reads the tables, and studies each target in a session of its own. The outcome ends with where the results are.
Outcome study_targets(const Job& job, std::string_view command, const TableStudy& study);
Outcome study_problem(Job job, std::string_view command, const ProblemStudy& study);

}  // namespace flockfit::cli
