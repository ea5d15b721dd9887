#pragma once

#include <cmath>
#include <limits>

#include "tune/plan.hpp"
#include "tune/results.hpp"
#include "tune/selection/front.hpp"

namespace flockfit::tune {

/// A candidate of one of the plan's trials, which is enough to train a model.
struct Choice {
  const Trial* trial = nullptr;
  model::Candidate candidate;
  double score = std::numeric_limits<double>::infinity();
};

/// A trial in a race, with the best that it has found on the current round's rows.
class Entrant {
 public:
  Entrant(const FitPlan& plan, const Trial& trial, std::string title)
      : name(std::move(title)), design(trial.design), best{&trial}, plan_(&plan) {}

  /// If `best` has a score, it must be from these same samples, so that the new scores compare with it.
  void search(const search::Context& context, const data::Samples& samples, const Limits& limits);

  /// Makes `best`, if there is one, the start of the next search, which may be on other rows.
  void start_again();

  /// Scores `best` again, on the next round's rows.
  void rescore(const search::Context& context, const data::Samples& samples);

  /// Trains `best` on these rows, and returns its out-of-sample RMSE, which then sets the merit.
  double train_and_measure(const data::Samples& samples);

  [[nodiscard]] const Trial& trial() const { return *best.trial; }
  [[nodiscard]] bool has_score() const { return std::isfinite(best.score); }
  [[nodiscard]] bool was_interrupted() const { return stop == Stop::interrupted; }

  std::string name;
  /// The trial's, with any ranges that were widened.
  model::Design design;
  Choice best;
  /// A sample of the other candidates on these rows, in case `best` cannot be trained.
  std::vector<Choice> runners_up;
  /// What entrants on the same rows are ranked by: the score with its penalties. Lower is better.
  double merit = std::numeric_limits<double>::infinity();
  Front front;
  Stop stop = Stop::evaluations;
  std::string optimizer_title;
  /// The evaluations that the caller has not collected yet.
  Evaluations evaluations;

 private:
  void search_ranges(const search::Context& context, const data::Samples& samples, const Limits& limits);
  void record(const ModelObjective& objective, const search::History& history);

  const FitPlan* plan_;
  /// How many rows `best` was searched on.
  std::size_t searched_rows_ = 0;
};

}  // namespace flockfit::tune
