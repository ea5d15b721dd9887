#include "search/search.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "search/island.hpp"
#include "search/pareto/archive.hpp"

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

Search::Search(const Objective& objective, const Context& context, Tracking tracking)
    : objective_(objective),
      seed_(context.seed),
      progress_(context.services.progress),
      tracking_(std::move(tracking)),
      scorer_(objective, context.name, context.services, tracking_.seconds_worth_recording),
      history_{.dimensions = objective.box().dimensions(),
               .objectives = objective.count(),
               .constraints = objective.constraints()} {}

void Search::reserve(std::size_t points) {
  if (tracking_.keeps_all) history_.points.reserve(numbers_to_reserve(points, history_.dimensions));
}

std::uint32_t Search::open_stage(const std::string& label) {
  history_.stages.push_back(label);
  return static_cast<std::uint32_t>(history_.stages.size() - 1);
}

void Search::add_to_history(std::span<const double> points, const Scorer::Scores& scores, std::size_t first,
                            std::size_t end, History::Origin origin) {
  if (first >= end) return;
  history_.evaluations += end - first;
  history_.latest = origin;
  const std::size_t width = history_.width();
  const std::span values(scores.values);
  const auto merit = [&](std::size_t index) {
    return std::pair(violation_of(values.subspan(index * width + history_.objectives, history_.constraints)),
                     values[index * width]);
  };
  std::size_t best = first;
  auto lowest = merit(best);
  for (std::size_t index = first + 1; index < end; ++index) {
    if (const auto own = merit(index); own < lowest) std::tie(best, lowest) = std::pair(index, own);
  }
  const bool improves = history_.size() == 0 || lowest < history_.merit(history_.best);
  if (!tracking_.keeps_all && history_.objectives == 1) {
    if (!improves) return;
    first = best;
    end = best + 1;
  }
  if (improves) history_.best = history_.size() + best - first;
  history_.origins.insert(history_.origins.end(), end - first, origin);
  history_.points.insert(history_.points.end(), points.begin() + first * history_.dimensions,
                         points.begin() + end * history_.dimensions);
  history_.values.insert(history_.values.end(), values.begin() + first * width, values.begin() + end * width);
  constexpr std::size_t slack = 256;
  if (!tracking_.keeps_all && history_.size() > 4 * size_after_forgetting_ + slack) forget();
}

void Search::forget() {
  std::vector<std::size_t> kept = history_.objectives > 1 ? undominated(history_) : std::vector<std::size_t>();
  if (std::ranges::count(kept, history_.best) == 0) kept.push_back(history_.best);
  std::ranges::sort(kept);
  const auto keep = [&](auto& items, std::size_t each) {
    for (std::size_t k = 0; k < kept.size(); ++k) {
      if (kept[k] > k) std::copy_n(items.begin() + kept[k] * each, each, items.begin() + k * each);
    }
    items.resize(kept.size() * each);
  };
  keep(history_.origins, 1);
  keep(history_.points, history_.dimensions);
  keep(history_.values, history_.width());
  history_.best = std::ranges::find(kept, history_.best) - kept.begin();
  size_after_forgetting_ = kept.size();
}

bool Search::announce(std::span<const double> points, const Scorer::Scores& scores) {
  // Parallel searches share one Progress, and would contend for it if each reported every cheap batch.
  constexpr double seconds_between_reports = 1e-4;
  const auto unreported = static_cast<double>(history_.evaluations - reported_);
  if (unreported * scorer_.seconds_per_point() >= seconds_between_reports) report_progress();
  return !tracking_.watch || scores.count == 0 ||
         tracking_.watch(history_, points.first(scores.count * history_.dimensions),
                         std::span(scores.values).first(scores.count * history_.width()));
}

void Search::report_progress() {
  const std::size_t count = history_.evaluations - std::exchange(reported_, history_.evaluations);
  if (progress_ == nullptr || count == 0) return;
  const auto [violation, score] = history_.merit(history_.best);
  progress_->advance(count, violation > 0 ? std::numeric_limits<double>::infinity() : score);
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
    for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = count += islands[i].ask(points);
    if (count == 0) return *islands.front().stopped_by();

    const Scorer::Scores& scores = scorer_.score(points, count, with_gradients, deadline);
    for (std::uint32_t i = 0; i < ends.size(); ++i) {
      add_to_history(points, scores, i == 0 ? 0 : ends[i - 1], std::min(ends[i], scores.count),
                     {first_stage + i, static_cast<std::uint32_t>(islands[i].generation())});
    }
    if (!announce(points, scores)) return Stop::interrupted;
    if (scores.stopped_by) return *scores.stopped_by;
    tell(islands, ends, scores);
    migrate(islands);
  }
}

Stop Search::run(const Stage& stage) {
  stage.require_abilities(objective_);
  if (stage.limits.evaluations == 0 && stage.limits.generations == 0) return Stop::evaluations;

  const Box& box = stage.box.dimensions() > 0 ? stage.box : objective_.box();
  const Subspace space(box, objective_.takes_whole_numbers());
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
  const Stop stop = run_islands(islands, first_stage, stage.needs_gradients(), stage.limits.seconds);
  report_progress();
  return stop;
}

bool Search::score(const std::string& label, const std::vector<Point>& points) {
  std::vector<double> batch;
  for (const Point& point : points) batch.insert(batch.end(), point.begin(), point.end());
  const Scorer::Scores& scores = scorer_.score(batch, points.size(), false, {});
  add_to_history(batch, scores, 0, scores.count, {open_stage(label), 0});
  const bool goes_on = announce(batch, scores);
  report_progress();
  return goes_on && !scores.stopped_by;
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
