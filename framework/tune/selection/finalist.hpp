// The trained models among which a selection chooses, judged on rows that had no part in the search.
#pragma once

#include <span>

#include "tune/final_model.hpp"

namespace flockfit::tune {

struct Finalist {
  Finalist(const FitPlan& plan, Subset searched, FinalModel trained);

  /// Whether it predicts the held-out rows better than `constant` does, by more than chance explains.
  [[nodiscard]] bool beats(const Finalist& constant) const;

  Subset subset;
  FinalModel final;
  /// The objective on the held-out rows, and its standard error. NaN if there are no such rows.
  double estimate = data::no_value;
  double estimate_error = data::no_value;
  /// The estimate, with the penalty for the subset's burden.
  double merit = data::no_value;
  model::Errors held_out;
};

/// The first whose merit is within one standard error of the lowest. The finalists are listed from the smallest up.
[[nodiscard]] const Finalist& first_within_one_standard_error(std::span<const Finalist* const> finalists);

}  // namespace flockfit::tune
