#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "study/race/allowance.hpp"
#include "study/race/rounds.hpp"
#include "study/race/runner.hpp"

namespace flockfit::study {

/// Searches trials on growing subsamples. All of them run the first round. Each later one scores their best candidates
/// again on its own rows, and goes on with a few. A round gets half of the budget that is left, and the last all of it.
class Race {
 public:
  /// Adds what it scores to `evaluations`.
  Race(const Context& context, const search::Chain& chain, const Rounds& rounds, report::Evaluations& evaluations)
      : context_(context), chain_(chain), rounds_(rounds), evaluations_(evaluations) {}

  struct Result {
    Runner winner;
    /// The last that was run.
    std::size_t round = 0;
    Notes notes;
  };

  /// `suffix` ends each trial's name.
  [[nodiscard]] Result run(const std::vector<Trial>& trials, const std::string& suffix);

 private:
  using Field = std::vector<Runner*>;
  using Work = std::function<void(std::size_t place, const Context& context, const data::Samples& samples)>;

  void begin_round(std::size_t round, const Field& field);
  void search(const Field& field);
  /// Ranks them by their errors on the deciding rows, and returns a sentence that gives the best.
  [[nodiscard]] std::string decide(Field field) const;
  void for_each(const Field& field, const std::string& step, const Work& work);

  Context context_;
  const search::Chain& chain_;
  const Rounds& rounds_;
  report::Evaluations& evaluations_;
  Allowance allowance_{context_.pipeline.search->limits};
  std::size_t round_ = 0;
  std::map<const data::Dataset*, data::Samples> samples_;
};

}  // namespace flockfit::study
