// What `inspect PIPELINE` prints.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "host/parameter.hpp"

namespace flockfit::report {

/// What a run would do for one target, or for a problem.
struct Plan {
  struct Trial {
    std::string name;
    std::vector<host::Parameter> parameters;
  };

  /// TOML, with every default.
  std::string pipeline;
  std::optional<data::Dataset> dataset;
  std::vector<Trial> trials;
};

/// Each pipeline under comments that say the rest, so that the text can be saved and run.
[[nodiscard]] std::string describe(const std::vector<Plan>& plans);

/// An object, or a list of them for several targets.
[[nodiscard]] std::string describe_as_json(const std::vector<Plan>& plans);

}  // namespace flockfit::report
