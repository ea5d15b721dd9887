// The rows on which the rounds of a search score their candidates.
#pragma once

#include <vector>

#include "data/dataset.hpp"
#include "pipeline/pipeline.hpp"

namespace flockfit::study {

/// Growing subsamples, each of which holds the one before it.
class Rounds {
 public:
  /// All forms of a target have the same rows, so any of them will do.
  Rounds(const pipeline::Pipeline& pipeline, const data::Samples& samples);

  [[nodiscard]] std::size_t count() const { return rows_.size(); }
  [[nodiscard]] std::size_t size(std::size_t round) const { return rows_[round].size(); }
  [[nodiscard]] data::Samples samples(std::size_t round, const data::Dataset& form) const {
    return form.train.subset(rows_[round]);
  }

  /// Of the rows on which trials are compared after the last round; 0 if they are not.
  [[nodiscard]] std::size_t deciding_size() const { return deciding_.size(); }
  [[nodiscard]] data::Samples deciding_samples(const data::Dataset& form) const { return form.train.subset(deciding_); }

 private:
  std::vector<Indices> rows_;
  Indices deciding_;
};

/// The most rows on which a search stays within the memory budget.
[[nodiscard]] std::size_t affordable_rows(const pipeline::Pipeline& pipeline);

/// Sets search.rows to these sizes, as far as they fit in the memory budget and leave each fold some rows.
void settle_rows(pipeline::Pipeline& pipeline, Indices sizes);

}  // namespace flockfit::study
