#pragma once

#include "tune/final_model.hpp"

namespace flockfit::tune {

struct Ensemble {
  /// Its parameters and score are those of the member with the most weight.
  SearchResult search;
  FinalModel final;
  std::vector<MemberResult> members;
};

/// Tunes each member once without each fold, and trains it on all rows. Its residuals on that fold are honest, and give
/// the members' weights, the validation error and the intervals.
///
/// A series' form is chosen by the first member. Throws InputError if no member can be solved.
[[nodiscard]] Ensemble fit_ensemble(const FitPlan& plan, const search::Context& context);

}  // namespace flockfit::tune
