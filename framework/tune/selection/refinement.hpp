// Tunes the parameters of subsets that stay as they are.
#pragma once

#include "search/search.hpp"
#include "tune/model_objective.hpp"

namespace flockfit::tune {

[[nodiscard]] bool has_anything_to_refine(const ModelObjective& objective);

/// Extends `front`, which lists positions in the history, to at most `most`: with the best candidates of other subsets
/// of the same sizes, in the order of how close they come to the front.
void add_rivals(const ModelObjective& objective, const search::History& history, std::size_t most, Indices& front);

/// Runs the stage from each of these positions in the search's history. They share its limits, and if those are too
/// tight for all, the first are served.
Stop refine_each(search::Search& search, const ModelObjective& objective, search::Stage stage, const Indices& subsets);

}  // namespace flockfit::tune
