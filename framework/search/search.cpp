#include "search/search.hpp"

#include <algorithm>
#include <deque>

#include "base/error.hpp"
#include "search/island.hpp"
#include "search/scorer.hpp"

namespace flockfit::search {

struct Search::State {
  const Objective& objective;
  std::uint64_t seed;
  Progress* progress;
  Scorer scorer;
  History history;

  /// Returns the stage's position.
  std::uint32_t open_stage(const std::string& label) {
    history.stages.push_back(label);
    return static_cast<std::uint32_t>(history.stages.size() - 1);
  }

  /// Adds the batch's scored points, whose origins are there already.
  void keep(std::span<const double> points, const Scorer::Scores& scores) {
    const std::size_t before = history.values.size() / history.objectives;
    history.origins.resize(before + scores.count);
    history.points.insert(history.points.end(), points.begin(), points.begin() + scores.count * history.dimensions);
    history.values.insert(history.values.end(), scores.values.begin(),
                          scores.values.begin() + scores.count * history.objectives);
    for (std::size_t index = before; index < history.size(); ++index) {
      if (history.score(index) < history.score(history.best)) history.best = index;
    }
    if (progress != nullptr && scores.count > 0) progress->advance(scores.count, history.score(history.best));
  }

  /// Islands move in step, and their batches are scored as one. So any number of threads or ranks is kept busy, and
  /// none can change what an island sees.
  Stop run_islands(std::deque<Island>& islands, std::uint32_t first_stage, bool with_gradients, double seconds) {
    const Deadline deadline{seconds};
    std::vector<double> points;
    std::vector<std::size_t> ends(islands.size());
    for (;;) {
      points.clear();
      std::size_t count = 0;
      for (std::uint32_t i = 0; i < islands.size(); ++i) {
        const std::size_t asked = islands[i].ask(points);
        history.origins.resize(history.size() + asked,
                               {first_stage + i, static_cast<std::uint32_t>(islands[i].generation())});
        ends[i] = count += asked;
      }
      if (count == 0) return *islands.front().stopped_by();

      const Scorer::Scores& scores = scorer.score(points, count, with_gradients, deadline);
      keep(points, scores);
      if (scores.cut) return *scores.cut;
      tell(islands, ends, scores);
      migrate(islands);
    }
  }

  static void tell(std::deque<Island>& islands, const std::vector<std::size_t>& ends, const Scorer::Scores& scores) {
    for (std::size_t i = 0, first = 0; i < islands.size(); first = ends[i++]) {
      const auto part = [&](std::span<const double> numbers) {
        const std::size_t each = numbers.size() / scores.count;
        return numbers.subspan(first * each, (ends[i] - first) * each);
      };
      islands[i].tell(part(scores.values), part(scores.gradients));
    }
  }

  /// Around a ring.
  static void migrate(std::deque<Island>& islands) {
    for (std::size_t i = 0; islands.size() > 1 && i < islands.size(); ++i) {
      if (const auto* migrant = islands[i].emigrant()) islands[(i + 1) % islands.size()].welcome(*migrant);
    }
  }
};

Search::Search(const Objective& objective, const Context& context)
    : state_(new State{objective,
                       context.seed,
                       context.services.progress,
                       Scorer(objective, context.name, context.services),
                       {.dimensions = objective.box().dimensions(), .objectives = objective.count()}}) {}

Search::~Search() = default;

Stop Search::run(const Stage& stage) {
  State& state = *state_;
  const auto needy = std::ranges::find_if(stage.optimizers, host::needs_gradients);
  const bool with_gradients = needy != stage.optimizers.end();
  if (with_gradients) require_gradients(state.objective, *needy);
  if (stage.limits.evaluations == 0 && stage.limits.generations == 0) return Stop::evaluations;

  const Box& box = stage.box.dimensions() > 0 ? stage.box : state.objective.box();
  const Subspace space(box);
  if (space.box().dimensions() == 0) {
    score("fixed", {box.lower});
    return Stop::nothing_to_search;
  }

  const auto first_stage = static_cast<std::uint32_t>(state.history.stages.size());
  std::deque<Island> islands;
  for (std::size_t i = 0; i < stage.optimizers.size(); ++i) {
    const std::string& label = stage.optimizers[i].label;
    const auto position = state.open_stage(stage.optimizers.size() > 1 ? fmt::format("{}/{}", label, i + 1) : label);
    islands.emplace_back(state.objective, stage, space, i, Random(state.seed, fmt::format("stage {}", position)));
  }
  return state.run_islands(islands, first_stage, with_gradients, stage.limits.seconds);
}

void Search::reserve(std::size_t points) {
  state_->history.points.reserve(numbers_to_reserve(points, state_->history.dimensions));
}

void Search::score(const std::string& label, const std::vector<Point>& points) {
  History& history = state_->history;
  std::vector<double> batch;
  for (const Point& point : points) batch.insert(batch.end(), point.begin(), point.end());
  history.origins.resize(history.size() + points.size(), {state_->open_stage(label), 0});
  const Scorer::Scores& scores = state_->scorer.score(batch, points.size(), false, {});
  state_->keep(batch, scores);
}

const Objective& Search::objective() const {
  return state_->objective;
}

const History& Search::history() const {
  return state_->history;
}

History Search::take_history() {
  return std::move(state_->history);
}

void require_gradients(const Objective& objective, const host::Configured& optimizer) {
  if (objective.has_gradient()) return;
  throw InputError(
      "{} needs gradients, which the problem, or the kernel, encoding or objective, does not offer. Use an optimizer "
      "that needs none, such as nelder-mead.",
      optimizer.title());
}

}  // namespace flockfit::search
