// search.feature_costs, matched with a table's features.
#pragma once

#include <vector>

#include "tune/plan.hpp"

namespace flockfit::tune {

/// Throws InputError for a name that is no feature of any form, and for a feature that is left without a cost.
void require_fitting_costs(const SearchOptions& search, const std::vector<data::Dataset>& forms);

/// The cost of each feature. Empty if the options give none.
[[nodiscard]] std::vector<double> feature_costs(const SearchOptions& search,
                                                const std::vector<data::Feature>& features);

/// The sum over the kept features; 0 if there are no costs.
[[nodiscard]] double cost_of(const model::Candidate& candidate, const std::vector<double>& costs);

/// The candidate's count of features, its cost, or both, in the order of the objectives.
[[nodiscard]] std::vector<double> burdens_of(const model::Candidate& candidate, const SelectionPlan& selection,
                                             const std::vector<double>& costs);

}  // namespace flockfit::tune
