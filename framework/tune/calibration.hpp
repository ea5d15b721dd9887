#pragma once

#include <span>

#include "model/training.hpp"
#include "tune/tuning.hpp"

namespace flockfit::tune {

/// The source of a fit's validation error and intervals. A model's errors on the rows that tuned it are too small, even
/// when each row is left out of training. So the errors come from rows that had no part in the search.
///
/// A long table has enough such rows already. Otherwise the search is run again without each of a few folds, and each
/// such fold search gives the errors of the fold that it never saw.
class Calibration {
 public:
  /// Runs the fold searches. `plan` must outlive it.
  Calibration(const FitPlan& plan, const search::Context& context, const Tuned& tuned);

  /// The training rows that the final model should hold out. Empty if there can be no honest errors.
  [[nodiscard]] const Indices& rows() const { return rows_; }

  /// The errors to report and to calibrate intervals on, given the final model's own on `rows()`. For a point of a
  /// front, each fold gives those of its own best subset within the point's `burdens`.
  [[nodiscard]] model::HeldOut errors(model::HeldOut own, std::span<const double> burdens = {}) const;

  /// If `rows()` is empty, a sentence that says why.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

  [[nodiscard]] bool was_interrupted() const { return was_interrupted_; }

 private:
  struct FoldSearch {
    Indices held;
    Tuned tuned;
  };

  void search_folds(const search::Context& context, const Tuned& tuned);

  const FitPlan* plan_;
  data::Validation validation_;
  Indices rows_;
  /// What the fold searches ran. Their candidates point into it.
  std::unique_ptr<const FitPlan> fold_plan_;
  std::vector<FoldSearch> searches_;
  std::string obstacle_;
  bool was_interrupted_ = false;
};

/// A local optimizer that can tune the plan's trials from their default starts, with the budget that it needs.
[[nodiscard]] std::pair<std::string, std::size_t> local_search(const FitPlan& plan);

}  // namespace flockfit::tune
