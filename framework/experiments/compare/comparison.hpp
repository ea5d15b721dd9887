// What `compare` found, as plain values for the files, the summary and the page.
#pragma once

#include <cstdint>
#include <flockfit/spec.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "model/metric.hpp"
#include "search/constraints.hpp"
#include "tune/results.hpp"

namespace flockfit::experiments {

/// What all the comparisons of an experiment share.
struct Protocol {
  /// Each is a plugin's name, a label or a chain.
  std::vector<std::string> optimizers;
  /// The labels that sweeps made for their variants.
  std::vector<Label> labels;
  std::size_t repeats = 0;
  /// The position of the optimizer that the others are tested against.
  std::size_t control = 0;
  /// Whether that test is the signed-rank test, and not the rank-sum test.
  bool paired = false;
  /// Whether fronts are scored by IGD, and not by hypervolume. If absent, that depends on the number of objectives.
  std::optional<bool> by_igd;
  /// Errors and differences up to this count as 0. If absent, only rounding noise does.
  std::optional<double> negligible;
  /// Whether each repeat draws its own split of a table, or its own instance of a problem.
  bool redraw = false;
};

/// One search by one optimizer.
struct Repeat {
  std::uint64_t seed = 0;
  std::size_t evaluations = 0;
  double score = 0;
  /// Absent on a problem, and without test rows.
  std::optional<model::Errors> test;
  double seconds = 0;
  /// In the order of `Comparison::parameters`.
  std::vector<double> parameters;
  /// The constraints' values at the best point.
  std::vector<double> constraints;
  /// Such as a front's "hypervolume" and "igd".
  std::vector<std::pair<std::string, double>> measures;

  [[nodiscard]] bool feasible() const { return search::violation_of(constraints) == 0; }
};

/// Summary statistics of one value over the repeats. `best` is the lowest.
struct Spread {
  double mean = 0;
  /// The sample standard deviation; NaN for one repeat.
  double deviation = 0;
  double best = 0;
  double lower_quartile = 0;
  double median = 0;
  double upper_quartile = 0;
  double worst = 0;
};

/// A two-sided test of an optimizer's scores against the control's.
struct ControlTest {
  double p = 1;
  /// Vargha and Delaney's A: the chance that one of its repeats beats one of the control's, with a tie as half.
  double effect = 0.5;
  /// '+' if it is better at p < 0.05, '-' if it is worse, and otherwise '='.
  char sign = '=';
};

/// An optimizer, a labelled variant or a chain.
struct Contender {
  /// As the pipeline spells it.
  std::string name;
  /// With any variant: "boa (balanced)+nelder-mead".
  std::string title;
  std::vector<Repeat> repeats;
  /// How many of them ended at a feasible point. `score` is of those alone, and NaN if there are none.
  std::size_t feasible = 0;
  Spread score;
  /// Among the contenders: by the number of infeasible repeats, then by the mean violation, then by the mean score.
  double rank_of_mean = 0;
  /// Absent for the control, and for a single repeat.
  std::optional<ControlTest> against_control;
  /// Means over the repeats.
  std::optional<model::Errors> test;
  /// The standard deviation of `Errors::headline` over the repeats.
  double test_deviation = 0;
  double seconds = 0;
  /// 1 is best. Optimizers are ranked within each repeat.
  double mean_rank = 0;
  /// How many repeats came within 0.1% of the best score, and the median of the evaluations that those needed.
  std::size_t reached = 0;
  std::optional<double> reached_after;
  /// Whether every repeat is feasible, and the standard deviation is under 5% of the mean, or is rounding noise.
  bool stable = false;
  /// Of the best score so far, at each of `Comparison::checkpoints`. Infinite while a repeat has nothing feasible.
  std::vector<Spread> convergence;
  /// Of the `DiversityLog` values at each checkpoint. Empty if there are none, as on a table with several trials.
  std::vector<Spread> diversity;
};

/// Two-sided tests on the scores, paired by repeat. A p-value is 1 if the two differ by rounding at most.
struct PairTest {
  /// Positions in `Comparison::contenders`.
  std::size_t a = 0;
  std::size_t b = 0;
  /// Repeats in which a scored lower than b, and higher.
  std::size_t wins = 0;
  std::size_t losses = 0;
  double t_p = 1;
  double wilcoxon_p = 1;
  double holm_p = 1;
  /// The one that Wilcoxon's test favours, if `holm_p` is under 0.05.
  std::optional<std::size_t> winner;
};

struct Comparison {
  /// The LS-SVM with the rbf kernel and gamma = sigma = 1.
  struct Untuned {
    double score = 0;
    std::optional<model::Errors> test;
  };

  /// The target's name, or the problem's.
  std::string subject;
  Protocol protocol;
  /// Of a problem; 0 for a table.
  std::size_t dimensions = 0;
  /// See `ProblemPlan`. The comparisons that share it share a table in the report.
  std::size_t asked_dimensions = 0;
  std::size_t constraints = 0;
  std::optional<double> optimum;
  bool has_classes = false;
  /// What the score is: "mse", or "value" on a problem.
  std::string objective;
  /// The names of the parameters, or of a problem's coordinates.
  std::vector<std::string> parameters;
  /// The budget of each search.
  std::size_t evaluations = 0;
  /// In the pipeline's order. All have the same number of repeats.
  std::vector<Contender> contenders;
  /// Absent on a problem.
  std::optional<Untuned> untuned;
  /// None on a problem, and without test rows.
  std::vector<tune::Baseline> baselines;
  /// At most 100 numbers of evaluations, rising to the budget.
  std::vector<std::size_t> checkpoints;
  /// Absent below three optimizers or two repeats.
  std::optional<double> friedman_p;
  /// None for a single repeat.
  std::vector<PairTest> pairs;
  Notes notes;
  Notes warnings;
  double seconds = 0;

  /// The subject, with a problem's dimensions.
  [[nodiscard]] std::string title() const {
    return dimensions == 0 ? subject : subject + " (D = " + std::to_string(dimensions) + ")";
  }
};

/// The same optimizers, compared on several problems or tables.
struct Experiment {
  std::vector<Comparison> cases;
  Notes notes;
  Notes warnings;
  double seconds = 0;
};

}  // namespace flockfit::experiments
