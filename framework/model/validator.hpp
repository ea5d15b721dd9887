#pragma once

#include <memory>
#include <vector>

#include "data/folds.hpp"
#include "model/design.hpp"
#include "model/metric.hpp"

namespace flockfit::model {

struct Score {
  /// For each metric, in the target's own units. Infinite if the candidate cannot be solved.
  std::vector<double> values;
  /// Of the first.
  double standard_error = 0;
  /// Of the first, by each of the design's parameters. Empty unless it was asked for.
  std::vector<double> gradient;
};

/// Scores candidates on training rows. A score depends on its candidate alone: not on threads, nor on what was scored
/// before. Safe on many threads, and a single call uses those that are idle.
class Validator {
 public:
  /// `design` and `samples` must outlive it. Throws InputError, with what it needs, if memory is too small.
  Validator(const Design& design, const data::Samples& samples, data::Validation validation,
            std::vector<Metric> metrics);
  ~Validator();

  [[nodiscard]] const data::Validation& validation() const;

  [[nodiscard]] Score score(const Candidate& candidate) const;

  [[nodiscard]] bool has_gradient() const;
  [[nodiscard]] Score score_with_gradient(const Candidate& candidate) const;

  /// y less its prediction from the folds' other rows; NaN for a row that is never held out, or that a robust
  /// design leaves out as an outlier.
  [[nodiscard]] Vector residuals(const Candidate& candidate) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace flockfit::model
