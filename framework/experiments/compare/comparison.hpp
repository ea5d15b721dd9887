// What `compare` found, as plain values for the files, the summary and the page.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "model/metric.hpp"
#include "tune/results.hpp"

namespace flockfit::experiments {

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
  /// Evaluations until it came within 0.1% of the best score of the whole comparison, if it did.
  std::optional<std::size_t> reached_after;
};

/// Of the repeats' scores.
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

/// An optimizer, a labelled variant or a chain.
struct Contender {
  /// As the pipeline spells it.
  std::string name;
  /// With any variant: "boa (balanced)+nelder-mead".
  std::string title;
  std::vector<Repeat> repeats;
  Spread score;
  /// Means over the repeats.
  std::optional<model::Errors> test;
  double seconds = 0;
  /// 1 is best. Optimizers are ranked within each repeat.
  double mean_rank = 0;
  /// How many repeats came within 0.1% of the best score, and the median of the evaluations that those needed.
  std::size_t reached = 0;
  std::optional<double> reached_after;
  /// Whether the standard deviation is under 5% of the mean, or is rounding noise.
  bool stable = false;
  /// Of the best score so far, at each of `Comparison::checkpoints`. Infinite while a repeat has only failures.
  std::vector<Spread> convergence;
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
};

}  // namespace flockfit::experiments
