#pragma once

#include "model/exact/dual_fit.hpp"
#include "model/exact/primal_fit.hpp"
#include "model/exact/split.hpp"
#include "model/metric.hpp"

namespace flockfit::model {

/// What is asked of every split about one candidate.
struct Request {
  const BoundKernel& kernel;
  const Setting& setting;
  const std::vector<Metric>& metrics;
  /// Every sample's target.
  const Vector& actual;
  bool leave_one_out;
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
  /// The most memory that it takes for such a fold.
  [[nodiscard]] static double bytes_for(const data::Fold& fold);

  [[nodiscard]] Outcome score(const Split& split, const Request& request);

 private:
  [[nodiscard]] Outcome score_held_rows(const Split& split, const Split::Matrices& matrices, const Request& request);
  [[nodiscard]] Outcome score_all_rows(const Split& split, const KernelMatrix& matrix, const Request& request);
  [[nodiscard]] ExactFit& form_for(const KernelMatrix& matrix, bool with_gradient);

  Matrix columns_;
  DualFit dual_;
  PrimalFit primal_;
  numerics::Panels<double> scratch_;
};

}  // namespace flockfit::model
