// What `inspect` prints about a table or a pipeline.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/table.hpp"
#include "tune/plan.hpp"

namespace flockfit::report {

/// How each column was read. The reader's notes are left out.
[[nodiscard]] std::string describe(const data::Table& table);
[[nodiscard]] std::string describe_as_json(const data::Table& table);

/// What a run would do for one target, or for a problem.
struct PlanDescription {
  /// TOML, with every default.
  std::string pipeline;
  std::optional<tune::FitPlan> fit;
};

/// Each pipeline, with its data and parameters described in comments, so that the text can be saved and run.
[[nodiscard]] std::string describe(const std::vector<PlanDescription>& plans);

/// An object, or a list of them for several targets.
[[nodiscard]] std::string describe_as_json(const std::vector<PlanDescription>& plans);

}  // namespace flockfit::report
