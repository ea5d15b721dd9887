// The searches of an ensemble: one for each member and fold.
#pragma once

#include <optional>
#include <vector>

#include "search/budget.hpp"
#include "tune/race/entrant.hpp"

namespace flockfit::tune {

/// Tunes members without the held rows of each fold, so that their errors on those rows are honest.
class MemberSearches {
 public:
  /// `plan` has an ensemble, and must outlive it.
  MemberSearches(const FitPlan& plan, const search::Context& context, const std::vector<data::Fold>& folds);

  /// Searches each of these trials on each fold. The first member of a form must be searched in an earlier call than
  /// its others. After an interrupt, the searches that have not begun are left out.
  void search(const std::vector<const Trial*>& trials);

  /// Null if that search was left out, ran out of time at its start, or could solve no candidate.
  [[nodiscard]] const Entrant* find(const Trial& trial, std::size_t fold) const;

  /// Whether another member has scored so much better in every fold that training this one would be a waste. On a
  /// very long table, so is training any member that does not clearly beat the first.
  [[nodiscard]] bool is_outclassed(const Trial& trial) const;

  /// The first member of the trial's form.
  [[nodiscard]] const Trial& first_of(const Trial& trial) const;

  [[nodiscard]] Stop stopped_by() const { return stopped_by_; }
  [[nodiscard]] Evaluations take_evaluations() { return std::move(evaluations_); }

 private:
  /// The rows on which all members are tuned in one fold.
  struct TuningRows {
    /// Empty until the first search has found which rows are neighbours.
    Indices chosen;
    std::size_t block_rows = 0;
  };

  void search_one(const Trial& trial, std::size_t fold, const Limits& limits);
  [[nodiscard]] TuningRows choose_blocks(Entrant& entrant, const search::Context& context, search::Budget& budget,
                                         const Indices& pool) const;
  [[nodiscard]] std::size_t place_of(const Trial& trial, std::size_t fold) const;

  const FitPlan& plan_;
  const search::Context& context_;
  search::Budget budget_;
  /// The default evaluations of the searches that are still to come, by which the budget is shared.
  std::size_t weight_left_ = 0;
  /// For each fold, the rows that a search may see.
  std::vector<Indices> pools_;
  /// For each form in turn, one for each fold.
  std::vector<TuningRows> rows_;
  std::size_t folds_;
  std::vector<std::optional<Entrant>> entrants_;
  Evaluations evaluations_;
  Stop stopped_by_ = Stop::converged;
};

}  // namespace flockfit::tune
