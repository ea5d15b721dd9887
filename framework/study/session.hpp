#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "data/dataset.hpp"
#include "search/journal.hpp"
#include "search/problem_objective.hpp"
#include "study/job.hpp"
#include "study/results_folder.hpp"

namespace flockfit::study {

/// One study of one target or problem: its settled pipeline, its folder and its journal.
class Session {
 public:
  /// `job` has its defaults filled in, and must outlive it. `tables` is null for a problem.
  Session(const Job& job, std::string_view command, const data::Tables* tables, Stopwatch watch);

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return place_.path; }

  /// Since the command began to read its data.
  [[nodiscard]] double seconds() const { return watch_.seconds(); }

  /// Calls `write` with a folder for the results, which then replace earlier ones together, with pipeline.toml. Of
  /// several ranks, only the first does.
  void publish(const std::function<void(const std::filesystem::path&)>& write);
  [[nodiscard]] bool has_published() const { return published_; }

  /// Calls work(0) to work(count - 1), spread over threads and ranks, and returns all their numbers on every rank.
  /// Each gets a context that it must use in place of the session's. A rank makes at most `at_once` calls at a time.
  [[nodiscard]] std::vector<std::vector<double>> spread(
      std::size_t count, std::size_t at_once,
      const std::function<std::vector<double>(std::size_t, const Context&)>& work) const;

  /// The first rank takes the folder, and tells the others which it is.
  struct Place {
    Place(const Job& job, const ResultsFolder::Needs& needs);

    std::optional<ResultsFolder> owned;
    std::filesystem::path path;
  };

 private:
  Stopwatch watch_;
  std::string pipeline_text_;
  /// Before the folder, so that ranks which disagree leave it untouched.
  search::Fingerprint fingerprint_;
  Place place_;
  search::Journal journal_;
  Context context_;
  bool published_ = false;
};

using TableStudy = std::function<Outcome(Session&, const std::vector<data::Dataset>& forms)>;
using ProblemStudy = std::function<Outcome(Session&, const search::ProblemObjective&)>;

/// Reads the tables, and studies each target in a session of its own. The outcome ends with where the results are.
Outcome study_targets(const Job& job, std::string_view command, const TableStudy& study);
Outcome study_problem(Job job, std::string_view command, const ProblemStudy& study);

}  // namespace flockfit::study
