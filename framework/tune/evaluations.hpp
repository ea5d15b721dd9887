// From a search's history to what the report lists.
#pragma once

#include <string>
#include <vector>

#include "search/history.hpp"
#include "tune/model_objective.hpp"
#include "tune/results.hpp"

namespace flockfit::tune {

[[nodiscard]] std::vector<Named> named_parameters(const model::Design& design, const model::Candidate& candidate);

/// Lists a search's candidates as one trial, but for the values of their parameters.
[[nodiscard]] Evaluations scores_of(const std::string& trial, const search::History& history);

/// Adds a search's candidates to those of the trial with this name.
void list_evaluations(Evaluations& evaluations, const std::string& trial, const ModelObjective& objective,
                      const search::History& history);

/// Adds those of one trial.
void append_evaluations(Evaluations& evaluations, Evaluations more);

/// Present if just two parameters were searched. Scores the exact grid that [report] may ask for.
[[nodiscard]] std::optional<Landscape> landscape_of(const ModelObjective& objective, std::size_t trial,
                                                    std::size_t grid);

}  // namespace flockfit::tune
