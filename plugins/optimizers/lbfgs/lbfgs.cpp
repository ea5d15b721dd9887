// Projected L-BFGS for expensive objectives. A step that lowers the score is accepted at once, and the line search
// only backtracks.
#include <deque>
#include <flockfit/optimizer.hpp>
#include <numeric>

using namespace flockfit::sdk;

namespace {

double dot(const Point& a, const Point& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Point plus(Point a, double scale, const Point& b) {
  for (std::size_t j = 0; j < a.size(); ++j) a[j] += scale * b[j];
  return a;
}

Point times(Point a, const Point& b) {
  for (std::size_t j = 0; j < a.size(); ++j) a[j] *= b[j];
  return a;
}

bool usable(const Candidate& candidate) {
  return std::isfinite(candidate.score) && std::isfinite(dot(candidate.gradient, candidate.gradient));
}

/// 1 for each coordinate that may move downhill, and 0 for one that is not real or presses against its bound.
Point free_coordinates(const Candidate& at, const Box& box) {
  Point free(box.dimensions());
  for (std::size_t j = 0; j < free.size(); ++j) {
    const bool blocked = at.gradient[j] > 0 ? at.x[j] <= box.lower[j] : at.x[j] >= box.upper[j];
    free[j] = box.kinds[j] == FLOCKFIT_REAL && !blocked ? 1 : 0;
  }
  return free;
}

/// The step's largest component, as a fraction of the box's width.
double extent(const Point& step, const Box& box) {
  double longest = 0;
  for (std::size_t j = 0; j < step.size(); ++j) {
    if (step[j] != 0) longest = std::max(longest, std::abs(step[j]) / box.width(j));
  }
  return longest;
}

/// The latest steps s, each with the change y that it made to the gradient.
class Curvature {
 public:
  explicit Curvature(std::size_t memory) : memory_(memory) {}

  void learn(const Candidate& from, const Candidate& to) {
    pairs_.push_front({plus(to.x, -1, from.x), plus(to.gradient, -1, from.gradient)});
    if (pairs_.size() > memory_) pairs_.pop_back();
  }

  void forget() { pairs_.clear(); }

  /// The quasi-Newton step among the free coordinates, by the two-loop recursion. Empty if no pair curves upwards.
  [[nodiscard]] Point step(const Point& gradient, const Point& free) const {
    std::vector<Pair> pairs;
    for (const Pair& whole : pairs_) {
      Pair pair{times(whole.s, free), times(whole.y, free)};
      if (dot(pair.s, pair.y) > 1e-8 * std::sqrt(dot(pair.s, pair.s) * dot(pair.y, pair.y))) pairs.push_back(pair);
    }
    if (pairs.empty()) return {};

    const Point zero(gradient.size());
    Point q = plus(zero, -1, times(gradient, free));
    Point alpha;
    for (const auto& [s, y] : pairs) {
      alpha.push_back(dot(s, q) / dot(s, y));
      q = plus(q, -alpha.back(), y);
    }
    q = plus(zero, dot(pairs[0].s, pairs[0].y) / dot(pairs[0].y, pairs[0].y), q);
    for (std::size_t k = pairs.size(); k-- > 0;) {
      const auto& [s, y] = pairs[k];
      q = plus(q, alpha[k] - dot(y, q) / dot(s, y), s);
    }
    return q;
  }

 private:
  struct Pair {
    Point s;
    Point y;
  };

  std::size_t memory_;
  std::deque<Pair> pairs_;
};

/// The backtracking factor for a failed step, by quadratic interpolation of both scores and the first slope.
double shortening(const Candidate& from, const Candidate& to) {
  const double slope = dot(from.gradient, plus(to.x, -1, from.x));
  if (!usable(to) || slope >= 0) return 0.25;
  return std::clamp(-slope / (2 * (to.score - from.score - slope)), 0.1, 0.5);
}

Point clipped(Point x, const Box& box) {
  for (std::size_t j = 0; j < x.size(); ++j) x[j] = std::clamp(x[j], box.lower[j], box.upper[j]);
  return x;
}

Loop descend(Search& search, Candidate at) {
  constexpr std::size_t window = 3;
  constexpr std::size_t most_shortenings = 6;
  const Box& box = search.box;
  const double longest = search.options.real("max_step");
  const double min_gain = search.options.real("min_gain");
  const double tolerance = search.options.real("tolerance");

  Curvature curvature(search.options.count("memory"));
  double reach = longest / (search.refining() ? 16 : 2);
  for (Point scores{at.score};;) {
    const Point free = free_coordinates(at, box);
    Point step = curvature.step(at.gradient, free);
    const bool steepest = step.empty();
    if (steepest) step = plus(Point(free.size()), -1, times(at.gradient, free));
    const double length = extent(step, box);
    if (!(length > (steepest ? 0 : 1e-14))) co_return;

    double share = steepest ? reach / length : std::min(1.0, longest / length);
    Candidate next{clipped(plus(at.x, share, step), box)};
    co_await search.score(next);
    for (std::size_t k = 0; k < most_shortenings && !(usable(next) && better(next, at)); ++k) {
      share *= shortening(at, next);
      next.x = clipped(plus(at.x, share, step), box);
      co_await search.score_phase(next);
    }
    reach = std::min(longest, 2 * share * length);
    if (!usable(next) || !better(next, at)) {
      if (steepest) co_return;
      curvature.forget();
      continue;
    }

    curvature.learn(at, next);
    at = next;
    scores.push_back(at.score);
    const double enough = std::max(min_gain, tolerance * std::abs(at.score));
    if (scores.size() > window && scores[scores.size() - 1 - window] - at.score <= enough) co_return;
  }
}

Loop quasi_newton(Search& search) {
  Candidate start{search.guess()};
  for (std::size_t descents = 0; descents <= search.options.count("restarts"); start.x = search.draw_start()) {
    co_await search.score(start);
    if (!usable(start)) continue;
    co_await descend(search, start);
    ++descents;
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<quasi_newton, Abilities{.gradient = true}>({
    .name = "lbfgs",
    .summary = "Bounded L-BFGS: follows gradients to the nearest minimum, so dozens of parameters cost little",
    .citation = "Liu and Nocedal (1989), On the limited memory BFGS method for large scale optimization, "
                "Mathematical Programming 45",
    .options = {integer("memory", 30, {1, 1000}, "Steps from which the curvature is estimated"),
                real("max_step", 0.2, {1e-6, 1}, "The longest move of a coordinate, as a share of the box"),
                real("tolerance", 1e-7, {0, 1},
                     "A descent ends when three steps gain less than this share of the score"),
                real("min_gain", 0, {0, 1e9}, "It also ends when they gain less than this amount"),
                integer("restarts", 0, {0, 1e9}, "Further descents, from random points")},
}))
