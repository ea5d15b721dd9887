// Every default plugin and tuned constant of a fit. None of them changes what a score means.
#pragma once

#include <array>
#include <cstddef>
#include <flockfit/spec.hpp>

namespace flockfit::tune::policy {

// The plain defaults, which a pipeline with a [search] table gets.

inline constexpr const char* kernel = "rbf";
inline constexpr const char* objective = "mse";
inline constexpr const char* class_objective = "log-loss";
inline constexpr const char* parameter_encoding = "log-parameter";
inline constexpr const char* local_optimizer = "nelder-mead";
inline constexpr const char* gradient_optimizer = "lbfgs";
/// A table of up to the last size is searched whole, and a longer one on subsamples of these sizes.
inline constexpr std::array<std::size_t, 3> rounds{1000, 2000, 3000};
inline constexpr std::size_t fewest_round_rows = 200;

/// The kernel on which most default members of an ensemble are built.
inline constexpr const char* ensemble_kernel = "adaptive";

/// The kernel of the untuned baseline, and of the pilot model that looks for outliers.
inline constexpr const char* reference_kernel = "rbf";

inline constexpr const char* subset_moves = "add-drop-swap";
inline constexpr double feature_penalty = 0.001;
/// With fewer rows for each feature, a search finds subsets whose scores are far too good.
inline constexpr std::size_t rows_to_trust_a_feature = 10;

// The race.

inline constexpr std::size_t surviving_kernels = 3;
inline constexpr std::size_t most_widenings = 4;
/// On fewer rows a search switches off features that matter, and from there no gradient leads back.
inline constexpr std::size_t fewest_rows_to_build_on = 1000;

// Calibration.

inline constexpr std::size_t calibration_folds = 4;
/// From here on half of the rows tune a model almost as well as all, so two folds do, at a seventh of the arithmetic.
inline constexpr std::size_t fewest_rows_to_halve = 1200;
/// With this many errors, the coverage of a 90% interval has a standard deviation of one point.
inline constexpr std::size_t enough_held_out_rows = 1000;
/// For this many parameters Nelder-Mead is cheaper than L-BFGS, since only scores without gradients can be iterated.
inline constexpr std::size_t most_simplex_parameters = 3;

// The automatic choices of `fit`.

/// What each parameter must add to the log-likelihood, where `fit` chooses among kernels that the user has named. It is
/// a little over Akaike's 1, since the best of several trials is taken.
inline constexpr double evidence_penalty = 1.25;
/// An error that was itself minimized depends on a few hard rows, which many parameters can fit by chance.
inline constexpr double error_penalty = 6;
/// Their first round has a tenth of the rows, within these bounds.
inline constexpr std::array<std::size_t, 2> first_round_rows{240, 600};
/// Where a score takes cubic time, more rows than this are not worth it.
inline constexpr std::size_t last_round_rows = 2000;

// Ensembles.

/// With fewer rows, a fold's few errors cannot weigh members.
inline constexpr std::size_t fewest_ensemble_rows = 16;
inline constexpr std::size_t fewest_rows_for_a_width = 8;
/// Of unrelated rows, where the evidence is to keep related ones in different blocks.
inline constexpr std::size_t fewest_units_for_blocks = 500;
/// From here on a member is costly to train, and many parameters are well determined.
inline constexpr std::size_t large_table = 2500;
inline constexpr std::size_t most_feature_widths = 300;
inline constexpr std::ptrdiff_t most_warped_columns = 120;
inline constexpr std::ptrdiff_t most_projected_columns = 120;
/// From here on, one member learns the logarithm of a target that is never negative.
inline constexpr double clear_skewness = 0.5;
/// A steady series whose lowest value is this share of its highest is unlikely to turn negative.
inline constexpr double clear_of_zero = 0.2;
/// A factor on the validation error of a trending series' levels, where they compete with its changes.
inline constexpr double trending_level_penalty = 1.1;
/// On a smaller budget for each search, it is better to tune fewer members.
inline constexpr std::size_t fewest_evaluations = 12;
/// The pilot search gets this part of the first member's budget.
inline constexpr std::size_t pilot_divisor = 3;
inline constexpr std::size_t rows_to_cut_per_row_searched = 8;
/// As a share of a parameter's range.
inline constexpr double nudge = 0.05;
inline constexpr std::size_t bootstrap_samples = 32;
/// A member whose evidence is worse by this has errors about 1.5 times as large.
inline constexpr double hopeless_evidence = 0.8;
/// One whose evidence is better by this has errors about 2% smaller.
inline constexpr double clearly_better_evidence = 0.04;
/// A lighter member is not worth its time at prediction.
inline constexpr double least_member_weight = 0.06;

struct Means {
  /// Folds are held out until they have this many rows.
  std::size_t held_out_rows;
  /// For a table that has no more rows than that. Any other is cut into quarters.
  std::size_t folds;
  std::size_t block_rows;
  std::size_t searched_rows;
  /// For one search.
  std::size_t evaluations;
  std::size_t exact_rows;
  std::size_t centres;
  /// On more rows, a further member takes so long to train that it must promise more than the first.
  std::size_t stacked_rows;
  /// A member keeps the terms of as many folds as its share of this number.
  double terms;
};

inline Means of(std::optional<Effort> effort) {
  constexpr std::array means{Means{60, 4, 240, 3000, 30, 6000, 768, 150000, 8},
                             Means{1000, 4, 400, 8000, 50, 8000, 1536, 150000, 8},
                             Means{4000, 8, 800, 30000, 100, 15000, 3072, 1500000, 32}};
  return means.at(static_cast<std::size_t>(effort.value_or(Effort::standard)));
}

}  // namespace flockfit::tune::policy
