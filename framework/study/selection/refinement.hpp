// Tunes the parameters of subsets that stay as they are.
#pragma once

#include "search/search.hpp"
#include "study/model_objective.hpp"

namespace flockfit::study {

[[nodiscard]] bool has_anything_to_refine(const ModelObjective& objective);

/// Runs the stage from each of these positions in the search's history. They share its limits, and if those are too
/// tight for all, the first are served.
search::Stop refine_each(search::Search& search, const ModelObjective& objective, search::Stage stage,
                         const Indices& subsets);

}  // namespace flockfit::study
