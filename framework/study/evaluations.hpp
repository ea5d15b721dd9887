// From a search's history to what the report lists.
#pragma once

#include <string>
#include <vector>

#include "report/results.hpp"
#include "search/history.hpp"
#include "study/model_objective.hpp"

namespace flockfit::study {

[[nodiscard]] std::vector<report::Named> named_parameters(const model::Design& design,
                                                          const model::Candidate& candidate);

/// Lists a search's candidates as one trial, but for the values of their parameters.
[[nodiscard]] report::Evaluations scores_of(const std::string& trial, const search::History& history);

/// Adds a search's candidates to those of the trial with this name.
void list_evaluations(report::Evaluations& evaluations, const std::string& trial, const ModelObjective& objective,
                      const search::History& history);

/// Adds those of one trial.
void append_evaluations(report::Evaluations& evaluations, report::Evaluations more);

/// Present if just two parameters were searched. Scores the exact grid that [report] may ask for.
[[nodiscard]] std::optional<report::Landscape> landscape_of(const ModelObjective& objective, std::size_t trial,
                                                            std::size_t grid);

}  // namespace flockfit::study
