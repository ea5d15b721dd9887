// Every default plugin and tuned constant of a fit. None of them changes what a score means.
#pragma once

#include <array>
#include <cstddef>

namespace flockfit::tune::policy {

// The plain defaults, which a pipeline with a [search] table gets.

inline constexpr const char* kernel = "rbf";
inline constexpr const char* objective = "mse";
inline constexpr const char* parameter_encoding = "log-parameter";
inline constexpr const char* local_optimizer = "nelder-mead";
inline constexpr const char* gradient_optimizer = "lbfgs";
/// A table of up to the last size is searched whole, and a longer one on subsamples of these sizes.
inline constexpr std::array<std::size_t, 3> rounds{1000, 2000, 3000};
inline constexpr std::size_t fewest_round_rows = 200;

/// The kernel of the untuned baseline, and of the pilot model that looks for outliers.
inline constexpr const char* reference_kernel = "rbf";

inline constexpr const char* subset_moves = "add-drop-swap";
inline constexpr double feature_penalty = 0.001;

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

/// A little over Akaike's 1, since the best of several trials is taken.
inline constexpr double evidence_penalty = 1.25;
/// On few rows, Akaike's criterion is too kind to many parameters.
inline constexpr double small_table_penalty = 1.6;
inline constexpr std::size_t small_table = 200;
/// An error that was itself minimized depends on a few hard rows, which many parameters can fit by chance.
inline constexpr double error_penalty = 6;

inline constexpr std::size_t fewest_rows_for_a_width = 8;
inline constexpr std::size_t fewest_rows_for_feature_widths = 20;
inline constexpr std::size_t most_feature_widths = 300;

/// The first round has a tenth of the rows, within these bounds.
inline constexpr std::array<std::size_t, 2> first_round_rows{240, 600};
/// More rows than this hardly move the parameters.
inline constexpr std::size_t last_round_rows = 2000;
/// From this many rows on, the kernel that suits a subsample may not suit the table. So the trials are compared on a
/// quarter of the rows, within these bounds.
inline constexpr std::size_t large_table = 4000;
inline constexpr std::array<std::size_t, 2> deciding_rows{5000, 8000};

}  // namespace flockfit::tune::policy
