#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/pool.hpp"
#include "model/validation/plan.hpp"
#include "solve/preconditioner.hpp"
#include "solve/route.hpp"

namespace flockfit::model {

class FoldData;

struct Score {
  /// The mean over the folds, in the target's own units. Infinite if the candidate cannot be solved.
  double value = 0;
  double standard_error = 0;
  /// The derivative by each of the design's parameters. Empty unless it was asked for.
  std::vector<double> gradient;
  /// The mean of the folds' `Loss::tie_break`.
  double tie_break = 0;
};

/// Scores candidates on training rows. A score depends on its candidate alone: not on threads, nor on what was scored
/// before. Safe on many threads, and a single call uses those that are idle.
class Validator {
 public:
  /// `design` must outlive it. Throws InputError, with the memory that it needs, if the budget is too small.
  Validator(const Design& design, const data::Samples& samples, data::Validation validation, Metric metric);
  ~Validator();

  [[nodiscard]] const data::Validation& validation() const { return validation_; }

  [[nodiscard]] Score score(const Candidate& candidate) const;

  [[nodiscard]] bool has_gradient() const;
  [[nodiscard]] Score score_with_gradient(const Candidate& candidate) const;

  /// Scores the candidate, and tells which route solved each fold.
  [[nodiscard]] std::vector<solve::Route> routes(const Candidate& candidate) const;

 private:
  struct Request;
  struct FoldScore;
  struct Workspace;

  void prepare(const data::Samples& samples, const data::Validation& validation);
  /// Empty unless one preconditioner can serve all folds.
  [[nodiscard]] std::optional<solve::RowParts> parts_to_share() const;
  [[nodiscard]] Score average(const Candidate& candidate, bool with_gradient) const;
  [[nodiscard]] std::vector<FoldScore> score_folds(const Request& request) const;
  [[nodiscard]] FoldScore score_fold(const Request& request, std::size_t k,
                                     const solve::NystromPreconditioner* shared) const;
  [[nodiscard]] std::vector<FoldScore> score_from_one_factor(const Request& request) const;
  [[nodiscard]] FoldScore score_leaving_one_out(const Request& request) const;
  [[nodiscard]] FoldScore score_evidence(const Request& request) const;
  void add_prior(const Candidate& candidate, Score& score) const;

  const Design& design_;
  data::Validation validation_;
  Metric metric_;
  ScoringPlan plan_;
  std::unique_ptr<const FoldData> all_rows_;
  std::vector<std::unique_ptr<const FoldData>> folds_;
  std::optional<solve::RowParts> shared_parts_;
  std::unique_ptr<LendingPool<Workspace>> workspaces_;
  std::unique_ptr<LendingPool<solve::NystromPreconditioner>> preconditioners_;
};

}  // namespace flockfit::model
