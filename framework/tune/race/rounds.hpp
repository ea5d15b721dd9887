// Which training rows each step of a fit uses.
#pragma once

#include <flockfit/spec.hpp>

#include "data/folds.hpp"

namespace flockfit::tune {

/// The rows of `pool` that a search may use: all, or with search.distinct the first of each set of equal rows.
[[nodiscard]] Indices searched_rows(const FitSpec& spec, const data::Samples& samples, const Indices& pool);

/// The subsamples that a race's rounds score on. Each contains the one before it.
class Rounds {
 public:
  /// Draws from `pool`, which lists positions among the samples. All forms of a target have the same rows.
  Rounds(const FitSpec& spec, const data::Samples& samples, const Indices& pool);

  [[nodiscard]] std::size_t count() const { return rows_.size(); }
  [[nodiscard]] const Indices& rows(std::size_t round) const { return rows_[round]; }

  /// The rows on which trials are compared after the last round; empty if they are not.
  [[nodiscard]] const Indices& deciding() const { return deciding_; }

 private:
  std::vector<Indices> rows_;
  Indices deciding_;
};

/// The most rows on which a search stays within the memory budget.
[[nodiscard]] std::size_t affordable_rows(const FitSpec& spec);

/// These sizes for search.rows, as far as they fit in the memory budget and leave each fold some rows.
[[nodiscard]] Indices affordable_rounds(const FitSpec& spec, Indices sizes);

}  // namespace flockfit::tune
