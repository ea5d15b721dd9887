// What `inspect PIPELINE` prints.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tune/plan.hpp"

namespace flockfit::report {

/// What a run would do for one target, or for a problem.
struct PlanDescription {
  /// TOML, with every default.
  std::string pipeline;
  std::optional<tune::FitPlan> fit;
};

/// Each pipeline under comments that say the rest, so that the text can be saved and run.
[[nodiscard]] std::string describe(const std::vector<PlanDescription>& plans);

/// An object, or a list of them for several targets.
[[nodiscard]] std::string describe_as_json(const std::vector<PlanDescription>& plans);

}  // namespace flockfit::report
