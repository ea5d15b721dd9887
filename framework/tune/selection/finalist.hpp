// The trained models among which a selection chooses, judged on rows that had no part in the search.
#pragma once

#include <span>

#include "tune/final_model.hpp"

namespace flockfit::tune {

struct Finalist {
  Finalist(const FitPlan& plan, Subset searched, FinalModel trained);

  /// Whether it predicts the held-out rows better than `flat` does, by more than chance explains.
  [[nodiscard]] bool beats(const Finalist& flat) const;

  Subset subset;
  FinalModel final;
  /// The objective on the held-out rows, and its standard error. NaN if there are no such rows.
  double estimate = data::no_value;
  double estimate_error = data::no_value;
  /// The estimate, with the penalty for the subset's burden.
  double merit = data::no_value;
  model::Errors held_out;
};

/// The first that is within one standard error of the best.
[[nodiscard]] const Finalist& first_near_the_best(std::span<const Finalist* const> finalists);

}  // namespace flockfit::tune
