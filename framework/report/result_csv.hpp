// The tables that a run writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/results.hpp"

namespace flockfit::report {

/// Writes the file in pieces, since the text is several times the size of the numbers.
void write_evaluations_csv(const std::filesystem::path& folder, const Evaluations& evaluations);
[[nodiscard]] std::string predictions_csv(const FitResult& result);
[[nodiscard]] std::string front_csv(const std::vector<FrontPoint>& front);
[[nodiscard]] std::string front_csv(const ProblemResult& result);
[[nodiscard]] std::string stability_csv(const std::vector<Named>& stability);

/// Where a point's model is, from the run's folder.
[[nodiscard]] std::string front_model_file(const FrontPoint& point);

}  // namespace flockfit::report
