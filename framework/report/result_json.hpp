#pragma once

#include <span>
#include <string>

#include "base/json.hpp"
#include "report/results.hpp"

namespace flockfit::report {

/// The content of result.json.
[[nodiscard]] std::string result_json(const FitResult& result);
[[nodiscard]] std::string result_json(const ProblemResult& result);

[[nodiscard]] Json errors_json(const model::Errors& errors);

/// Each an object, by name.
/// Sets "baselines" and "strongest_baseline".
void add_baselines(Json& document, std::span<const Baseline> baselines);
[[nodiscard]] Json named_json(std::span<const Named> values);

}  // namespace flockfit::report
