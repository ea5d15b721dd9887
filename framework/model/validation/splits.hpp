#pragma once

#include "model/pool.hpp"
#include "model/validation/plan.hpp"
#include "model/validation/split_scorer.hpp"

namespace flockfit::model {

/// A validation's splits, and the memory in which candidates are fitted to them. Safe on many threads.
class Splits {
 public:
  /// `design` must outlive it.
  Splits(const Design& design, const data::Samples& samples, const data::Validation& validation,
         std::vector<Metric> metrics);

  /// An outcome for each fold, and then one for all rows if a metric needs that. None if one cannot be solved.
  [[nodiscard]] std::vector<Outcome> score(const Setting& setting, bool with_gradient) const;

  /// The samples that the residuals of an outcome belong to.
  [[nodiscard]] const Indices& rows_of_outcome(std::size_t index) const;

 private:
  void score_folds(const Request& request, std::vector<Outcome>& outcomes) const;
  void score_folds_apart(const Request& request, const Sketch* shared, std::vector<Outcome>& outcomes) const;

  const Design& design_;
  std::vector<Metric> metrics_;
  Vector actual_;
  ScoringPlan plan_;
  std::vector<std::unique_ptr<const Split>> folds_;
  std::unique_ptr<const Split> all_rows_;
  mutable LendingPool<SplitScorer> scorers_;
  mutable LendingPool<Sketch> sketches_;
};

}  // namespace flockfit::model
