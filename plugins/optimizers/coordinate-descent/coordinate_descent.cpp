#include <algorithm>
#include <cmath>
#include <flockfit/optimizer.hpp>

#include "../integers.hpp"
#include "../switches.hpp"

using namespace flockfit::sdk;

namespace {

class Descent {
 public:
  explicit Descent(Search& search)
      : search_(search),
        box_(search.box),
        switches_(search.box),
        first_step_(search.options.real("step")),
        tolerance_(search.options.real("tolerance")) {}

  /// Sweeps over the coordinates until none gains with its shortest step.
  Loop descend(Point start) {
    at_.x = start;
    for (std::size_t j = 0; j < start.size(); ++j) at_.x[j] = nearest_allowed(start[j], box_, j);
    co_await score(at_);
    if (std::isinf(at_.score)) co_return;

    // A step's sign is the direction that is tried first.
    Point steps(start.size());
    for (std::size_t j = 0; j < steps.size(); ++j) steps[j] = std::max(shortest(j), first_step_ * box_.width(j));
    for (bool settled = false; !settled;) {
      settled = true;
      for (std::size_t j = 0; j < steps.size(); ++j) {
        const double before = at_.score;
        if (box_.kinds[j] == FLOCKFIT_SWITCH) {
          trial_.x = at_.x;
          switches_.flip(trial_.x, j, search_.random);
          co_await score(trial_);
          if (better(trial_, at_)) at_ = trial_;
        } else {
          settled = settled && std::abs(steps[j]) <= shortest(j);
          co_await move(j, steps[j]);
        }
        settled = settled && at_.score == before;
      }
    }
  }

 private:
  /// Tries a step forwards, then backwards. A gain doubles the step, and two failures halve it.
  Loop move(std::size_t j, double& step) {
    for (const double direction : {1.0, -1.0}) {
      trial_ = at_;
      // A step that leaves the score as it is has not left a plateau, such as one degree of a polynomial, so it grows.
      for (double stride = direction * step; trial_.score == at_.score; stride = longer(stride, j)) {
        const double next = nearest_allowed(at_.x[j] + stride, box_, j);
        if (next == trial_.x[j]) break;
        trial_.x[j] = next;
        co_await score(trial_);
        if (!better(trial_, at_)) continue;
        at_ = trial_;
        step = std::clamp(2 * stride, -box_.width(j), box_.width(j));
        co_return;
      }
    }
    step = std::copysign(std::max(shortest(j), std::abs(step) / 2), step);
  }

  [[nodiscard]] double longer(double stride, std::size_t j) const {
    return std::copysign(std::max(2 * std::abs(stride), first_step_ * box_.width(j)), stride);
  }

  [[nodiscard]] double shortest(std::size_t j) const {
    return moves_in_whole_steps(box_, j) ? 1 : tolerance_ * box_.width(j);
  }

  /// A generation is two evaluations for each coordinate, which is the most that a sweep takes without ties.
  std::suspend_always score(Candidate& candidate) {
    return ++scored_ % (2 * box_.dimensions()) == 0 ? search_.score(candidate) : search_.score_phase(candidate);
  }

  Search& search_;
  const Box& box_;
  Switches switches_;
  double first_step_;
  double tolerance_;
  Candidate at_;
  Candidate trial_;
  std::size_t scored_ = 0;
};

Loop coordinate_descent(Search& search) {
  Descent descent(search);
  co_await descent.descend(search.guess());
  for (;;) co_await descent.descend(search.draw_start());
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<coordinate_descent>({
    .name = "coordinate-descent",
    .summary =
        "Coordinate descent: refines the best point so far, one coordinate at a time, and restarts when settled\n"
        "These are Hooke and Jeeves's exploratory moves, without their pattern moves.\n"
        "Each coordinate has its own step, which doubles after a gain and halves after a failure both ways.\n"
        "A step that ties grows until the score changes, which crosses plateaus.\n"
        "An integer moves by at least 1, and a switch is flipped.",
    .citation = "Hooke and Jeeves (1961), Direct Search Solution of Numerical and Statistical Problems, JACM 8",
    .options = {real("step", 0.05, {1e-9, 1}, "The first step, as a share of the box"),
                real("tolerance", 1e-8, {1e-15, 0.1}, "The shortest step, as a share of the box")},
}))
