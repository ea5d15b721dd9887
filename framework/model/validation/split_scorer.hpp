#pragma once

#include "model/exact/dual_fit.hpp"
#include "model/exact/primal_fit.hpp"
#include "model/iterative/iterative_solver.hpp"
#include "model/validation/plan.hpp"
#include "model/validation/split.hpp"

namespace flockfit::model {

/// What is asked of a split about one candidate.
struct Request {
  const BoundKernel& kernel;
  const Setting& setting;
  const std::vector<Metric>& metrics;
  /// Every sample's target.
  const Vector& actual;
  bool with_gradient;
};

struct Outcome {
  bool solved = false;
  /// Of the held rows, or of every row for leave-one-out.
  Vector residuals;
  /// For each metric; NaN for one that this split does not measure.
  std::vector<double> values;
  /// Both of the first metric.
  double standard_error = 0;
  Vector gradient;
};

/// Scores one split at a time by the cheapest route, and keeps the memory for the next.
class SplitScorer {
 public:
  struct Iteration {
    bool allowed;
    /// A sketch of all rows, if there is one, and the part of it that the fold holds out.
    const Sketch* shared;
    std::size_t part;
  };

  [[nodiscard]] Outcome score_fold(const Split& split, const Request& request, Iteration iteration);

  /// The evidence, and with `leave_one_out` the other metrics.
  [[nodiscard]] Outcome score_all_rows(const Split& split, const Request& request, bool leave_one_out);

  /// An outcome for each of the plan's folds, from the split of all rows.
  [[nodiscard]] std::vector<Outcome> score_from_one_factor(const Split& split, const ScoringPlan& plan,
                                                           const Request& request);

 private:
  /// Empty if the system cannot be solved.
  [[nodiscard]] Vector predict_held(const Split& split, const Split::Matrices& matrices, const Request& request,
                                    Iteration iteration);
  [[nodiscard]] ExactFit& form_for(const KernelMatrix& matrix, bool with_gradient);

  Matrix columns_;
  DualFit dual_;
  PrimalFit primal_;
  IterativeSolver iterative_;
  Sketch sketch_;
  numerics::Panels<double> scratch_;
};

}  // namespace flockfit::model
