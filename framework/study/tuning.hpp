#pragma once

#include <vector>

#include "base/names.hpp"
#include "report/results.hpp"
#include "search/chain.hpp"
#include "study/job.hpp"
#include "study/selection/front.hpp"
#include "study/trial.hpp"

namespace flockfit::study {

/// What a search on training rows chose.
struct Tuned {
  Trial trial;
  model::Candidate candidate;
  report::SearchResult search;
  Notes warnings;
  /// Empty unless features are selected.
  Front front;
  Notes notes;

  [[nodiscard]] bool was_interrupted() const { return search.stopped_by == name_of(search::Stop::interrupted); }
};

/// The pipeline's optimizers, with its islands.
[[nodiscard]] search::Chain chain_of(const Context& context);

/// Races the trials within the budget, and keeps the best by validation score. Never reads a test
/// row. Throws InputError if no candidate can be solved.
[[nodiscard]] Tuned tune(const Context& context, const std::vector<data::Dataset>& forms);

}  // namespace flockfit::study
