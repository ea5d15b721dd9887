#include "search/search.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "search/island.hpp"

namespace flockfit::search {
namespace {

/// Gives each island its part of the scores. `ends` has where each part ends.
void tell(std::deque<Island>& islands, const std::vector<std::size_t>& ends, const Scorer::Scores& scores) {
  for (std::size_t i = 0, first = 0; i < islands.size(); first = ends[i++]) {
    const auto part = [&](std::span<const double> numbers) {
      const std::size_t each = numbers.size() / scores.count;
      return numbers.subspan(first * each, (ends[i] - first) * each);
    };
    islands[i].tell(part(scores.values), part(scores.gradients));
  }
}

/// Each island sends its best point to the next, in a ring.
void migrate(std::deque<Island>& islands) {
  for (std::size_t i = 0; islands.size() > 1 && i < islands.size(); ++i) {
    if (const auto* migrant = islands[i].emigrant()) islands[(i + 1) % islands.size()].receive_migrant(*migrant);
  }
}

}  // namespace

Search::Search(const Objective& objective, const Context& context)
    : objective_(objective),
      seed_(context.seed),
      progress_(context.services.progress),
      scorer_(objective, context.name, context.services),
      history_{.dimensions = objective.box().dimensions(), .objectives = objective.count()} {}

std::uint32_t Search::open_stage(const std::string& label) {
  history_.stages.push_back(label);
  return static_cast<std::uint32_t>(history_.stages.size() - 1);
}

void Search::add_to_history(std::span<const double> points, const Scorer::Scores& scores) {
  const std::size_t before = history_.values.size() / history_.objectives;
  history_.origins.resize(before + scores.count);
  history_.points.insert(history_.points.end(), points.begin(), points.begin() + scores.count * history_.dimensions);
  history_.values.insert(history_.values.end(), scores.values.begin(),
                         scores.values.begin() + scores.count * history_.objectives);
  for (std::size_t index = before; index < history_.size(); ++index) {
    if (history_.score(index) < history_.score(history_.best)) history_.best = index;
  }
  if (progress_ != nullptr && scores.count > 0) progress_->advance(scores.count, history_.score(history_.best));
}

// Islands move in step, and their batches are scored as one. That keeps any number of threads or ranks busy, and no
// island's result depends on that number.
Stop Search::run_islands(std::deque<Island>& islands, std::uint32_t first_stage, bool with_gradients, double seconds) {
  const Deadline deadline{seconds};
  std::vector<double> points;
  std::vector<std::size_t> ends(islands.size());
  for (;;) {
    points.clear();
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < islands.size(); ++i) {
      const std::size_t asked = islands[i].ask(points);
      history_.origins.resize(history_.size() + asked,
                              {first_stage + i, static_cast<std::uint32_t>(islands[i].generation())});
      ends[i] = count += asked;
    }
    if (count == 0) return *islands.front().stopped_by();

    const Scorer::Scores& scores = scorer_.score(points, count, with_gradients, deadline);
    add_to_history(points, scores);
    if (scores.stopped_by) return *scores.stopped_by;
    tell(islands, ends, scores);
    migrate(islands);
  }
}

Stop Search::run(const Stage& stage) {
  stage.require_abilities(objective_);
  if (stage.limits.evaluations == 0 && stage.limits.generations == 0) return Stop::evaluations;

  const Box& box = stage.box.dimensions() > 0 ? stage.box : objective_.box();
  const Subspace space(box);
  if (space.box().dimensions() == 0) {
    score("fixed", {box.lower});
    return Stop::nothing_to_search;
  }

  const auto first_stage = static_cast<std::uint32_t>(history_.stages.size());
  std::deque<Island> islands;
  for (std::size_t i = 0; i < stage.optimizers.size(); ++i) {
    const std::string& label = stage.optimizers[i].label;
    const auto position = open_stage(stage.optimizers.size() > 1 ? fmt::format("{}/{}", label, i + 1) : label);
    islands.emplace_back(objective_, stage, space, i, Random(seed_, fmt::format("stage {}", position)));
  }
  return run_islands(islands, first_stage, stage.needs_gradients(), stage.limits.seconds);
}

void Search::score(const std::string& label, const std::vector<Point>& points) {
  std::vector<double> batch;
  for (const Point& point : points) batch.insert(batch.end(), point.begin(), point.end());
  history_.origins.resize(history_.size() + points.size(), {open_stage(label), 0});
  const Scorer::Scores& scores = scorer_.score(batch, points.size(), false, {});
  add_to_history(batch, scores);
}

void Stage::require_abilities(const Objective& objective) const {
  const auto optimizer = std::ranges::find_if(optimizers, host::needs_gradients);
  if (optimizer == optimizers.end() || objective.has_gradient()) return;
  throw InputError(
      "{} needs gradients, which the problem, or the kernel, encoding or objective, does not offer. Use an optimizer "
      "that needs none, such as nelder-mead.",
      optimizer->title());
}

}  // namespace flockfit::search
