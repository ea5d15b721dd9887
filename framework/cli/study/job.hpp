#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "base/hash.hpp"
#include "cli/console.hpp"
#include "cli/study/journal_format.hpp"
#include "io/pipeline/pipeline.hpp"
#include "io/prepare/prepare.hpp"
#include "tune/plan.hpp"

namespace flockfit::report {
struct Report;
}

namespace flockfit::cli {

/// Where results go.
struct Destination {
  /// Empty: a new folder named after `source`.
  std::filesystem::path folder;
  /// The pipeline or table that the user named.
  std::filesystem::path source;
  bool force = false;
  bool resume = false;
  /// If false, nothing is written: there is no folder and no journal.
  bool is_wanted = true;
  /// If set, it is given each report, which keeps its result alive.
  std::function<void(std::shared_ptr<const report::Report>)> receive;
};

/// What the user asked for.
struct Job {
  pipeline::Pipeline pipeline;
  /// Finds the plugins. The labels are in the pipeline.
  host::Catalog catalog;
  /// The command that is the objective, if the pipeline has variables.
  std::vector<std::string> program;
  Destination destination;
  search::Services services;

  [[nodiscard]] data::DatasetSpec dataset_spec() const {
    return {pipeline.data, pipeline.validation, pipeline.series, pipeline.seed};
  }
};

/// Prepares the samples of one of the `targets`, and plans their fit. It also writes the resolved defaults into the
/// job's pipeline, which is then the one to save.
[[nodiscard]] tune::FitPlan plan_target(Job& job, const data::Tables& tables, const std::vector<std::string>& targets,
                                        const std::string& target);

/// Adds the content of the tables to `hash`.
void hash_tables(const data::Tables& tables, Hash& hash);

/// The hash of the files that the job's problem plugins read.
[[nodiscard]] Hash hash_problem_data(const Job& job);

/// What must be unchanged for the job's journal to be resumed. `data` is from one of those two. In a cluster every rank
/// calls it, and it throws InputError, naming what differs, unless all have the same fingerprint.
Fingerprint checked_fingerprint(const Job& job, std::string_view command, Hash data);

}  // namespace flockfit::cli
