// What a comparison keeps of each search. It takes the same room however many evaluations there are.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "search/objective.hpp"
#include "search/pareto/archive.hpp"

namespace flockfit::experiments {

/// At most 100 numbers of evaluations, evenly spaced and rising to the budget.
[[nodiscard]] std::vector<std::size_t> checkpoints_up_to(std::size_t evaluations);

/// A new best score, or a new member of a front.
struct Improvement {
  /// Counted from 1.
  std::size_t evaluation = 0;
  std::vector<double> values;
};

using Front = std::vector<std::vector<double>>;

/// Keeps a search's improvements. They are exact at each checkpoint, and within 1% of the evaluations elsewhere.
class ImprovementLog {
 public:
  /// `budget` is 0 if it is not known. With `score_front`, a front is kept as its score at each checkpoint. Without it,
  /// a sample of the front's new members is kept there, and all of its members at the end.
  ImprovementLog(std::size_t budget, std::function<double(const Front&)> score_front = {});

  /// Takes the feasible evaluations in order.
  void add(std::size_t evaluation, std::span<const double> values);

  /// `evaluations` is how many there were in all.
  [[nodiscard]] std::vector<Improvement> finish(std::size_t evaluations);

  /// Empty with one objective.
  [[nodiscard]] const Front& front() const { return front_.values(); }

 private:
  [[nodiscard]] std::size_t checkpoint_from(std::size_t evaluation) const;
  void keep_front(std::size_t evaluation, bool is_last);

  std::vector<std::size_t> checkpoints_;
  std::function<double(const Front&)> score_front_;
  search::ParetoArchive<std::size_t> front_;
  /// The checkpoint of the latest evaluation, and the one at which the front was last kept.
  std::size_t open_ = 0;
  std::size_t kept_ = 0;
  /// Improvements within 1% of this evaluation are merged into the last entry.
  std::size_t merged_from_ = 0;
  std::vector<Improvement> improvements_;
};

/// Measures at each checkpoint how far the latest 30 points lie from their centre: their mean distance, in a box that
/// is scaled to have a diagonal of 1. That needs no population, so it means the same for every optimizer.
class DiversityLog {
 public:
  /// With a budget of 0 it measures nothing. `box` must outlive it.
  DiversityLog(const search::Box& box, std::size_t budget);

  /// Takes all the points in order, in concatenated batches.
  void add(std::span<const double> points);

  /// One for each checkpoint that was reached.
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  static constexpr std::size_t window = 30;

  [[nodiscard]] double measure() const;

  const search::Box& box_;
  std::vector<std::size_t> checkpoints_;
  std::size_t seen_ = 0;
  std::vector<double> latest_;
  std::vector<double> values_;
};

}  // namespace flockfit::experiments
