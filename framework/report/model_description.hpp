#pragma once

#include <string>

#include "model/model.hpp"

namespace flockfit::report {

/// What `inspect MODEL` prints: the inputs and the equation, with slopes and intercept in the data's units if the
/// model is linear.
[[nodiscard]] std::string describe(const model::Model& model);
[[nodiscard]] std::string describe_as_json(const model::Model& model);

/// Such as "no prediction or interval goes below 0". Empty if the model has no bounds.
[[nodiscard]] std::string bounds_text(const model::Model& model);

}  // namespace flockfit::report
