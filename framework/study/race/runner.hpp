#pragma once

#include <limits>
#include <string>

#include "report/results.hpp"
#include "search/chain.hpp"
#include "study/selection/front.hpp"
#include "study/trial.hpp"

namespace flockfit::study {

/// A trial in a race, with the best that it has found on the latest rows.
class Runner {
 public:
  Runner(const Trial& entered, std::string title) : trial(entered), name(std::move(title)) {}

  /// Searches on these rows, which are those of the latest `score` if there is one.
  void search(const Context& context, const search::Chain& chain, const data::Samples& samples,
              const search::Limits& limits);

  /// Scores the candidate again, on more rows.
  void move_up(const Context& context, const data::Samples& samples);

  /// Trains the candidate on these rows, and returns its validation RMSE. The merit then follows that.
  double judge(const Context& context, const data::Samples& samples);

  [[nodiscard]] bool was_interrupted() const { return stop == search::Stop::interrupted; }

  /// With any ranges that were widened.
  Trial trial;
  std::string name;
  model::Candidate candidate;
  double score = std::numeric_limits<double>::infinity();
  /// What runners on the same rows are ranked by: the score, with any penalties.
  double merit = std::numeric_limits<double>::infinity();
  Front front;
  search::Stop stop = search::Stop::evaluations;
  /// Those that the race has not collected yet.
  report::Evaluations evaluations;

 private:
  void search_box(const Context& context, const search::Chain& chain, const data::Samples& samples,
                  const search::Limits& limits);
  void take_best(const Context& context, const ModelObjective& objective, const search::History& history);

  /// How many rows the candidate was searched on.
  std::size_t searched_rows_ = 0;
};

}  // namespace flockfit::study
