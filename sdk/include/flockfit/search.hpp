// What an optimizer's loop works with.
#pragma once

#include <flockfit/abi.h>

#include <algorithm>
#include <cmath>
#include <coroutine>
#include <flockfit/box.hpp>
#include <flockfit/options.hpp>
#include <flockfit/random.hpp>
#include <limits>
#include <span>
#include <vector>

namespace flockfit::sdk {

using Point = std::vector<double>;

struct Candidate {
  Point x;
  /// The first objective. Infinite until it is scored, and for a failure; never NaN.
  double score = std::numeric_limits<double>::infinity();
  /// All of them, when there are several.
  std::vector<double> objectives = {};
  /// For an optimizer that declares `.gradient`.
  Point gradient = {};
};

using Population = std::vector<Candidate>;

/// Orders candidates for std::sort and its kin.
inline bool better(const Candidate& a, const Candidate& b) {
  return a.score < b.score;
}

/// Greedy selection: each candidate gives way to the trial at its position, if that is better.
inline void keep_better(Population& population, const Population& trials) {
  for (std::size_t i = 0; i < population.size(); ++i) {
    if (better(trials.at(i), population[i])) population[i] = trials[i];
  }
}

class Search {
 public:
  explicit Search(const flockfit_optimizer_task& task)
      : options(*task.settings),
        random(*task.random),
        box(*task.box),
        task_(task),
        best_{guess()},
        reflect_(options.text("boundary") == "reflect"),
        redraw_(options.text("boundary") == "redraw") {}

  const Options options;
  Random random;
  const Box box;

  /// `co_await` it: brings the candidates inside the box, scores them in parallel and ends the generation. A migrant
  /// may come back in place of a candidate. When the budget is spent, it never returns.
  [[nodiscard]] std::suspend_always score(std::span<Candidate> candidates) { return submit(candidates, true); }
  [[nodiscard]] std::suspend_always score(Candidate& candidate) { return score({&candidate, 1}); }

  /// The same for a phase that does not end its generation.
  [[nodiscard]] std::suspend_always score_phase(std::span<Candidate> candidates) { return submit(candidates, false); }
  [[nodiscard]] std::suspend_always score_phase(Candidate& candidate) { return score_phase({&candidate, 1}); }

  [[nodiscard]] std::size_t dimensions() const { return box.dimensions(); }
  [[nodiscard]] std::size_t objectives() const { return task_.objectives; }

  /// The best candidate that this optimizer has had scored.
  [[nodiscard]] const Candidate& best() const { return best_; }

  /// The share of the budget that is spent: the t/T of papers.
  [[nodiscard]] double progress() const { return progress_; }

  /// The T of papers, for generations of this many evaluations.
  [[nodiscard]] double generations(std::size_t evaluations_each) const {
    if (task_.generations > 0) return static_cast<double>(task_.generations);
    return std::max(1.0, static_cast<double>(task_.evaluations) / static_cast<double>(evaluations_each));
  }

  /// The budget in evaluations, or 0 if it is given in generations.
  [[nodiscard]] std::size_t evaluations() const { return task_.evaluations; }

  /// Where a local search should begin. If `refining`, it is the best point of the stages before.
  [[nodiscard]] Point guess() const { return {task_.guess, task_.guess + dimensions()}; }
  [[nodiscard]] bool refining() const { return task_.refining != 0; }

  /// Points handed on by earlier stages.
  [[nodiscard]] Population starts() const {
    Population given(task_.start_count);
    for (std::size_t i = 0; i < given.size(); ++i) {
      given[i].x.assign(task_.starts + i * dimensions(), task_.starts + (i + 1) * dimensions());
    }
    return given;
  }

  /// Uniform in the box, unless an encoding knows better.
  [[nodiscard]] Point draw_start() {
    Point point(dimensions());
    task_.draw_start(task_.host, point.data());
    return point;
  }

  /// The `starts`, filled up with drawn points. Not scored yet.
  [[nodiscard]] Population first_population(std::size_t size) {
    Population population = starts();
    while (population.size() < size) population.push_back({draw_start()});
    population.resize(size);
    return population;
  }

 private:
  friend class Driver;

  std::suspend_always submit(std::span<Candidate> candidates, bool ends_generation) {
    waiting_ = candidates;
    ends_generation_ = ends_generation;
    points_.clear();
    for (Candidate& candidate : candidates) {
      if (candidate.x.size() != dimensions()) throw std::logic_error("a candidate has the wrong number of coordinates");
      for (std::size_t j = 0; j < dimensions(); ++j) candidate.x[j] = confined(candidate.x[j], j);
      points_.insert(points_.end(), candidate.x.begin(), candidate.x.end());
    }
    return {};
  }

  double confined(double value, std::size_t j) {
    const double clipped = std::clamp(value, box.lower[j], box.upper[j]);
    if (clipped == value || std::isnan(value)) return value;
    if (redraw_) return random.uniform(box.lower[j], box.upper[j]);
    return reflect_ ? std::clamp(2 * clipped - value, box.lower[j], box.upper[j]) : clipped;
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
      if (objectives() > 1) copy(scores.values, objectives(), candidate.objectives);
      if (scores.gradients != nullptr) copy(scores.gradients, dimensions(), candidate.gradient);
      if (better(candidate, best_)) best_ = candidate;
    }
  }

  const flockfit_optimizer_task task_;
  Candidate best_;
  bool reflect_;
  bool redraw_;
  double progress_ = 0;
  std::span<Candidate> waiting_;
  std::vector<double> points_;
  bool ends_generation_ = true;
};

}  // namespace flockfit::sdk
