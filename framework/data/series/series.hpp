#pragma once

#include "data/dataset.hpp"
#include "data/series/layout.hpp"

namespace flockfit::data {

/// A target as a series, with its test period. The forms depend on no test row.
struct Series {
  /// They remember no rows yet.
  std::vector<Schema> forms;
  History history;
  /// How many of the target's values come before the test period.
  std::size_t train_count = 0;
  Notes notes;
  Notes warnings;
};

/// A dataset for each form, which learns the target's values from `first` to `cut` and is tested on those up to `end`.
[[nodiscard]] std::vector<Dataset> series_datasets(const Series& series, std::size_t first, std::size_t cut,
                                                   std::size_t end);

}  // namespace flockfit::data
