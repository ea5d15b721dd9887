// What an optimizer's loop works with.
#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <cmath>
#include <coroutine>
#include <flockfit/box.hpp>
#include <flockfit/chaos.hpp>
#include <flockfit/options.hpp>
#include <flockfit/random.hpp>
#include <functional>
#include <limits>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace flockfit::sdk {

using Point = std::vector<double>;

/// A point, and what scoring it has found.
struct Candidate {
  Point x;
  /// The first objective. Infinite until it is scored, and for a failure; never NaN.
  double score = std::numeric_limits<double>::infinity();
  /// Every objective, the first included. Scoring fills it in if the optimizer declares `.pareto`.
  std::vector<double> objectives = {};
  /// The first objective's gradient. Scoring fills it in if the optimizer declares `.gradient`.
  Point gradient = {};
};

using Population = std::vector<Candidate>;

/// Whether `a` has the lower score. It also serves as a comparator for std::sort.
inline bool better(const Candidate& a, const Candidate& b) {
  return a.score < b.score;
}

/// Greedy selection: replaces each member with the trial of the same index, if that is strictly better.
inline void keep_better(Population& population, const Population& trials) {
  for (std::size_t i = 0; i < population.size(); ++i) {
    if (better(trials.at(i), population[i])) population[i] = trials[i];
  }
}

/// What an optimizer declares about itself, as in `optimizer<loop, Abilities{.pareto = true}>`.
struct Abilities {
  /// It needs `Candidate::gradient`.
  bool gradient = false;
  /// It takes several objectives at once, in `Candidate::objectives`. A problem may still have just one.
  bool pareto = false;
  /// It never looks at scores, so `plugin check` does not expect it to beat random search.
  bool blind = false;
  /// Its first `choice` option selects a variant of the algorithm. Results show it, as in "boa (balanced)".
  bool variants = false;
  /// It gets the options `start` and `opposition`, for chaotic and opposition-based initialization. The first batch
  /// that it scores must be its `first_population`.
  bool starts = false;
};

/// An optimizer's view of its stage. It outlives the loop, and may be used only by the thread that is running the loop.
class Search {
 public:
  explicit Search(const flockfit_optimizer_task& task, Abilities abilities = {})
      : options(*task.settings),
        random(*task.random),
        box(*task.box),
        task_(task),
        abilities_(abilities),
        best_{guess()},
        reflect_(options.text("boundary") == "reflect"),
        redraw_(options.text("boundary") == "redraw") {}

  const Options options;
  Random random;
  const Box box;

  /// Scores the candidates in parallel and ends the generation. Always `co_await` it at once. The candidates are
  /// updated in place, and their `x` may change too: it is brought inside the box, and in an island model a migrant may
  /// replace it. When the budget is spent, the loop is not resumed.
  [[nodiscard]] std::suspend_always score(std::span<Candidate> candidates) { return submit(candidates, true); }
  [[nodiscard]] std::suspend_always score(Candidate& candidate) { return score({&candidate, 1}); }

  /// The same without ending the generation, for algorithms that evaluate more than once in each.
  [[nodiscard]] std::suspend_always score_phase(std::span<Candidate> candidates) { return submit(candidates, false); }
  [[nodiscard]] std::suspend_always score_phase(Candidate& candidate) { return score_phase({&candidate, 1}); }

  [[nodiscard]] std::size_t dimensions() const { return box.dimensions(); }
  [[nodiscard]] std::size_t objectives() const { return task_.objectives; }

  /// The best candidate of this stage; before the first scores, the unscored `guess`. Each `co_await` may change it, so
  /// copy it if the old one is needed afterwards.
  [[nodiscard]] const Candidate& best() const { return best_; }

  /// The fraction of the stage's budget that is spent, from 0 to 1: the t/T of papers.
  [[nodiscard]] double progress() const { return progress_; }

  /// The T of papers: how many generations the budget allows, if each takes this many evaluations.
  [[nodiscard]] double generations(std::size_t evaluations_each) const {
    if (task_.generations > 0) return static_cast<double>(task_.generations);
    return std::max(1.0, static_cast<double>(task_.evaluations) / static_cast<double>(evaluations_each));
  }

  /// The budget in evaluations, or 0 if it is given in generations.
  [[nodiscard]] std::size_t evaluations() const { return task_.evaluations; }

  /// Where a local search should begin. If `refining`, it is the best point of the stages before.
  [[nodiscard]] Point guess() const { return {task_.guess, task_.guess + dimensions()}; }
  [[nodiscard]] bool refining() const { return task_.refining != 0; }

  /// The points that earlier stages of a chain hand on, the best first. They are not scored yet, and there may be none.
  [[nodiscard]] Population starts() const {
    Population given(task_.start_count);
    for (std::size_t i = 0; i < given.size(); ++i) {
      given[i].x.assign(task_.starts + i * dimensions(), task_.starts + (i + 1) * dimensions());
    }
    return given;
  }

  /// A random point for a first population. It is uniform in the box, unless an encoding has its own distribution.
  [[nodiscard]] Point draw_start() {
    Point point(dimensions());
    task_.draw_start(task_.host, point.data());
    return point;
  }

  /// Exactly `size` unscored candidates: the `starts`, and then newly drawn points.
  [[nodiscard]] Population first_population(std::size_t size) {
    const std::string start = abilities_.starts ? options.text("start") : "uniform";
    opposing_ = abilities_.starts && options.flag("opposition");
    // Each coordinate follows an orbit of its own, from one member to the next.
    std::vector<chaos::Orbit> orbits(dimensions(), chaos::Orbit(start == "tent" ? chaos::tent : chaos::logistic));
    Population population = starts();
    while (population.size() < size) population.push_back({start == "uniform" ? draw_start() : next_point(orbits)});
    population.resize(size);
    return population;
  }

 private:
  friend class Driver;

  Point next_point(std::vector<chaos::Orbit>& orbits) {
    Point x(dimensions());
    for (std::size_t j = 0; j < x.size(); ++j) x[j] = box.lower[j] + box.width(j) * orbits[j].next(random);
    return x;
  }

  std::suspend_always submit(std::span<Candidate> candidates, bool ends_generation) {
    waiting_ = candidates;
    if (std::exchange(opposing_, false)) add_opposites();
    ends_generation_ = ends_generation;
    points_.resize(waiting_.size() * dimensions());
    double* point = points_.data();
    for (const Candidate& candidate : waiting_) {
      if (candidate.x.size() != dimensions()) throw std::logic_error("a candidate has the wrong number of coordinates");
      confine(candidate.x, point);
      point += dimensions();
    }
    return {};
  }

  /// Opposition-based initialization (Rahnamayan, Tizhoosh and Salama 2008) mirrors each point in the box's centre.
  void add_opposites() {
    opposed_ = waiting_;
    with_opposites_.assign(opposed_.begin(), opposed_.end());
    for (const Candidate& candidate : opposed_) {
      Point& x = with_opposites_.emplace_back(candidate).x;
      for (std::size_t j = 0; j < std::min(x.size(), dimensions()); ++j) x[j] = box.lower[j] + box.upper[j] - x[j];
    }
    waiting_ = with_opposites_;
  }

  /// With several objectives, a point is ranked by how many points weakly dominate it.
  void keep_better_half() {
    std::vector<std::pair<double, std::size_t>> order;
    for (const Candidate& candidate : with_opposites_) {
      const auto is_as_good = [&](const Candidate& other) {
        return std::ranges::equal(other.objectives, candidate.objectives, std::ranges::less_equal{});
      };
      order.emplace_back(
          objectives() > 1 ? static_cast<double>(std::ranges::count_if(with_opposites_, is_as_good)) : candidate.score,
          order.size());
    }
    std::ranges::sort(order);
    for (std::size_t i = 0; i < opposed_.size(); ++i) opposed_[i] = std::move(with_opposites_[order[i].second]);
    with_opposites_.clear();
  }

  /// Copies `x` to `inside`, and applies the option `boundary` to it. A NaN stays, for the host to report.
  void confine(const Point& x, double* inside) {
    for (std::size_t j = 0; j < x.size(); ++j) inside[j] = std::min(std::max(x[j], box.lower[j]), box.upper[j]);
    if (!redraw_ && !reflect_) return;
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (inside[j] == x[j] || std::isnan(x[j])) continue;
      inside[j] = redraw_ ? random.uniform(box.lower[j], box.upper[j])
                          : std::clamp(2 * inside[j] - x[j], box.lower[j], box.upper[j]);
    }
  }

  void receive(const flockfit_scores& scores) {
    progress_ = scores.progress;
    for (std::size_t i = 0; i < scores.count; ++i) {
      Candidate& candidate = waiting_[i];
      const auto copy = [i](const double* rows, std::size_t width, std::vector<double>& into) {
        into.assign(rows + i * width, rows + (i + 1) * width);
      };
      copy(scores.points, dimensions(), candidate.x);
      candidate.score = scores.values[i * objectives()];
      if (abilities_.pareto) copy(scores.values, objectives(), candidate.objectives);
      if (scores.gradients != nullptr) copy(scores.gradients, dimensions(), candidate.gradient);
      if (better(candidate, best_)) best_ = candidate;
    }
    if (!with_opposites_.empty()) keep_better_half();
  }

  const flockfit_optimizer_task task_;
  const Abilities abilities_;
  Candidate best_;
  bool reflect_;
  bool redraw_;
  double progress_ = 0;
  std::span<Candidate> waiting_;
  std::vector<double> points_;
  bool ends_generation_ = true;
  /// Whether the next batch is a first population that is scored with its opposites.
  bool opposing_ = false;
  std::span<Candidate> opposed_;
  Population with_opposites_;
};

}  // namespace flockfit::sdk
