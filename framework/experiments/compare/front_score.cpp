#include "experiments/compare/front_score.hpp"

#include <algorithm>
#include <limits>

#include "base/parallel.hpp"
#include "search/pareto/archive.hpp"

namespace flockfit::experiments {
namespace {

using Front = search::ParetoArchive<std::size_t>;

sdk::Box span_of_fronts(const std::vector<Attempt*>& attempts) {
  constexpr double far = std::numeric_limits<double>::infinity();
  sdk::Box box(attempts.front()->advances.front().values.size(), far, -far);
  for (const Attempt* attempt : attempts) {
    Front front;
    for (const Advance& advance : attempt->advances) front.offer(advance.values, advance.evaluation);
    for (const auto& member : front.values()) {
      for (std::size_t k = 0; k < member.size(); ++k) {
        box.lower[k] = std::min(box.lower[k], member[k]);
        box.upper[k] = std::max(box.upper[k], member[k]);
      }
    }
  }
  // Without a margin, the ends of a front would count for nothing.
  for (std::size_t k = 0; k < box.dimensions(); ++k) box.upper[k] += box.width(k) > 0 ? box.width(k) / 10 : 1;
  return box;
}

}  // namespace

void score_fronts(const std::vector<Attempt*>& attempts, const std::vector<std::size_t>& checkpoints) {
  const sdk::Box box = span_of_fronts(attempts);
  const double whole = search::hypervolume({box.lower}, box.upper);
  parallel_for(attempts.size(), [&](std::size_t index) {
    Attempt& attempt = *attempts[index];
    std::vector<Advance> scores;
    Front front;
    auto next = attempt.advances.begin();
    for (const std::size_t checkpoint : checkpoints) {
      for (; next != attempt.advances.end() && next->evaluation <= checkpoint; ++next)
        front.offer(next->values, next->evaluation);
      scores.push_back({checkpoint, {1 - search::hypervolume(front.values(), box.upper) / whole}});
    }
    attempt.repeat.score = scores.back().values.front();
    attempt.advances = std::move(scores);
  });
}

}  // namespace flockfit::experiments
