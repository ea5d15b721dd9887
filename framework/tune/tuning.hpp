#pragma once

#include "tune/race/entrant.hpp"

namespace flockfit::tune {

/// What a search on training rows chose.
struct Tuned {
  /// The best candidate, and then those to fall back on if it cannot be trained.
  std::vector<Choice> ranked;
  /// The best candidate's design, with any ranges that were widened, and its name in `Evaluations::trials`.
  model::Design design;
  std::string trial_name;
  /// Empty unless features are selected.
  Front front;
  SearchResult search;
  /// The training rows that the final scores are from.
  Indices scored_rows;
  /// The training rows that had a part in the search, ascending.
  Indices seen_rows;
  Notes notes;

  [[nodiscard]] const Choice& best() const { return ranked.front(); }
  [[nodiscard]] bool was_interrupted() const { return search.stopped_by == Stop::interrupted; }
};

/// Races the plan's trials on these training rows, or on all. Throws InputError if no candidate can be solved.
[[nodiscard]] Tuned tune(const FitPlan& plan, const search::Context& context, const Indices& rows);
[[nodiscard]] Tuned tune(const FitPlan& plan, const search::Context& context);

/// Adds the landscape to the search's result, and returns a warning for each bound beyond which the score is better.
/// This scores a few more candidates, but never changes the best one.
Notes diagnose(const FitPlan& plan, Tuned& tuned);

/// The optimizers, as results name them. Throws InputError if one needs gradients that a trial lacks.
[[nodiscard]] std::string optimizer_title(const FitPlan& plan);

}  // namespace flockfit::tune
