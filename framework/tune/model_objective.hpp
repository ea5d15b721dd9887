#pragma once

#include <mutex>
#include <unordered_map>

#include "model/validator.hpp"
#include "search/objective.hpp"
#include "tune/candidate_space.hpp"
#include "tune/plan.hpp"

namespace flockfit::tune {

/// The score of predicting the mean of `y`, roughly.
[[nodiscard]] double unit_of(model::Metric metric, const Matrix& y);

/// An LS-SVM's validation score as something to search: where `model` and `search` meet. When features are selected,
/// the plan's burdens are further values.
class ModelObjective : public search::Objective {
 public:
  /// `samples` are training rows, and must outlive it.
  ModelObjective(const FitPlan& plan, model::Design design, const data::Samples& samples);

  [[nodiscard]] const model::Design& design() const { return design_; }
  [[nodiscard]] const data::Samples& samples() const { return samples_; }
  [[nodiscard]] const CandidateSpace& space() const { return space_; }
  [[nodiscard]] model::Metric metric() const { return metric_; }

  /// How many rows' errors, or whose evidence, a score is made of.
  [[nodiscard]] std::size_t scored_rows() const;

  /// Looks up a candidate that was scored before, as many are when points differ only within a switch's side.
  [[nodiscard]] model::Score score_of(const model::Candidate& candidate) const;

  /// A count of errors has plateaus, on which a search would wander. So its first value has a tie-break beyond the
  /// ninth decimal, and this gives the score without it.
  [[nodiscard]] double without_tie_break(double value) const;

  /// Of each feature; empty if they have none.
  [[nodiscard]] const std::vector<double>& costs() const { return costs_; }

  [[nodiscard]] const search::Box& box() const override { return space_.box(); }
  [[nodiscard]] std::size_t count() const override { return 1 + selection_.burdens.size(); }
  void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const override;
  [[nodiscard]] bool has_gradient() const override { return validator_.has_gradient() && space_.has_gradient(); }
  [[nodiscard]] double unit(std::size_t index) const override { return index == 0 ? unit_ : 1; }
  [[nodiscard]] search::Point guess() const override { return space_.encode(design_.start()); }
  void propose_start(Random& random, std::span<double> point) const override {
    if (!selection_.bare) space_.propose_start(random, point);
  }

 private:
  model::Design design_;
  const data::Samples& samples_;
  model::Metric metric_;
  double unit_;
  SelectionPlan selection_;
  std::vector<double> costs_;
  model::Validator validator_;
  CandidateSpace space_;

  mutable std::mutex mutex_;
  mutable std::unordered_map<std::uint64_t, model::Score> scored_;
};

}  // namespace flockfit::tune
