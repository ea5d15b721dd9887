#pragma once

#include <filesystem>

#include "cli/console.hpp"
#include "cli/study/journal_format.hpp"
#include "experiments/problem.hpp"
#include "io/pipeline/pipeline.hpp"
#include "io/prepare/prepare.hpp"
#include "tune/plan.hpp"

namespace flockfit::cli {

/// Where results go.
struct Destination {
  /// Empty: a new folder named after `source`.
  std::filesystem::path folder;
  /// The pipeline or table that the user named.
  std::filesystem::path source;
  bool force = false;
  bool resume = false;
};

/// What the user asked for.
struct Job {
  pipeline::Pipeline pipeline;
  /// Finds the plugins. The labels are in the pipeline.
  host::Catalog catalog;
  Destination destination;
  search::Services services;

  [[nodiscard]] data::DatasetSpec dataset_spec() const {
    return {pipeline.data, pipeline.validation, pipeline.series, pipeline.seed};
  }
};

// Each of these also writes the resolved defaults into the job's pipeline, which is then the one to save.

/// Prepares the samples of one of the `targets`, and plans their fit.
[[nodiscard]] tune::FitPlan plan_target(Job& job, const data::Tables& tables, const std::vector<std::string>& targets,
                                        const std::string& target);

[[nodiscard]] experiments::ProblemPlan plan_problem(Job& job);

/// What must be unchanged for the job's journal to be resumed. `tables` is null for a problem. In a cluster every rank
/// calls it, and it throws InputError, naming what differs, unless all have the same fingerprint.
Fingerprint checked_fingerprint(const Job& job, std::string_view command, const data::Tables* tables);

}  // namespace flockfit::cli
