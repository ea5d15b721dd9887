#pragma once

#include <vector>

#include "data/dataset.hpp"
#include "data/folds.hpp"
#include "report/results.hpp"
#include "study/job.hpp"

namespace flockfit::study {

/// Nested validation, in validation.outer_folds of the training rows. Without that key it does nothing.
class OuterFolds {
 public:
  /// Throws InputError if the rows are too few, so that it is known before any search.
  OuterFolds(const Context& context, const std::vector<data::Dataset>& forms);

  /// In each fold, of the model that the whole search finds without that fold. An interrupted run gets none.
  void add_errors(report::RunResult& result) const;

 private:
  const Context& context_;
  const std::vector<data::Dataset>& forms_;
  std::vector<data::Fold> folds_;
};

}  // namespace flockfit::study
