#pragma once

#include "model/training.hpp"

namespace flockfit::model {

/// The fewest centres of a low-rank model. A table with no more rows is always trained exactly.
inline constexpr std::size_t lowest_rank = 96;

/// The memory of the samples, their kept columns and those scaled.
[[nodiscard]] double training_table_bytes(const data::Samples& samples);

/// Makes an untrained term a Nyström model of every row, with local corrections if those help. Rows are learned in
/// three stages. The first is judged on the second, which chooses the rank and decides on the corrections. A model of
/// those two predicts the wanted rows, which come last.
[[nodiscard]] HeldOut solve_approximately(Term& term, const ModelOptions& options, const data::Samples& samples,
                                          const data::Validation& validation, const Indices& wanted,
                                          std::uint64_t seed);

}  // namespace flockfit::model
