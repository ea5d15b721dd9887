// The steps are numbered as in the paper. A child joins the population at once, so children are scored one at a time.
#include <algorithm>
#include <array>
#include <cmath>
#include <flockfit/optimizer.hpp>
#include <limits>
#include <utility>
#include <vector>

#include "../breeder.hpp"

using namespace flockfit::sdk;

namespace {

/// A weight vector, in steps of 1/H. Whole numbers make equal distances tie exactly.
using Weights = std::vector<std::size_t>;

/// Every way to share H among the objectives.
std::vector<Weights> lattice(std::size_t objectives, std::size_t H) {
  if (objectives == 1) return {Weights{H}};
  std::vector<Weights> all;
  for (std::size_t last = 0; last <= H; ++last) {
    for (Weights& weights : lattice(objectives - 1, H - last)) all.emplace_back(std::move(weights)).push_back(last);
  }
  return all;
}

/// The finest lattice with at most `most` vectors, or else one vector for each objective.
std::vector<Weights> spread_weights(std::size_t objectives, std::size_t most) {
  if (objectives == 1) return {most, Weights{1}};
  std::size_t H = 1;
  // The lattice has (H + m - 1) choose (m - 1) vectors.
  for (std::size_t size = objectives; (size = size * (H + objectives) / (H + 1)) <= most;) ++H;
  return lattice(objectives, H);
}

/// Step 1.2: the T vectors that are closest to vector i, itself first. Ties go to the closer position.
std::vector<std::size_t> neighbourhood(const std::vector<Weights>& lambda, std::size_t i, std::size_t T) {
  const auto gap = [](std::size_t a, std::size_t b) { return std::max(a, b) - std::min(a, b); };
  std::vector<std::array<std::size_t, 3>> order;
  for (std::size_t other = 0; other < lambda.size(); ++other) {
    std::size_t squares = 0;
    for (std::size_t k = 0; k < lambda[i].size(); ++k)
      squares += gap(lambda[i][k], lambda[other][k]) * gap(lambda[i][k], lambda[other][k]);
    order.push_back({squares, gap(i, other), other});
  }
  std::ranges::partial_sort(order, order.begin() + static_cast<std::ptrdiff_t>(T));
  std::vector<std::size_t> B(T);
  for (std::size_t rank = 0; rank < T; ++rank) B[rank] = order[rank].back();
  return B;
}

/// The Tchebycheff approach, which makes one objective of a weight vector and the reference point z.
class Tchebycheff {
 public:
  explicit Tchebycheff(std::size_t objectives)
      : z(objectives, std::numeric_limits<double>::infinity()), ranges(objectives, 1.0) {}

  /// Steps 1.4 and 2.3: z has the lowest value of each objective so far.
  void update_reference(const Candidate& y) {
    for (std::size_t k = 0; k < z.size(); ++k) z[k] = std::min(z[k], y.objectives[k]);
  }

  /// Measures each objective from z to its highest value in the population.
  void normalize(const Population& population) {
    for (std::size_t k = 0; k < z.size(); ++k) {
      double range = 0;
      for (const Candidate& member : population) {
        if (std::isfinite(member.score)) range = std::max(range, member.objectives[k] - z[k]);
      }
      if (range > 0 && std::isfinite(range)) ranges[k] = range;
    }
  }

  [[nodiscard]] double operator()(const Candidate& x, const Weights& lambda) const {
    if (std::isinf(x.score)) return x.score;
    double largest = 0;
    for (std::size_t k = 0; k < z.size(); ++k) {
      // With a weight of 0, a dominated point could tie with the one that dominates it.
      const double weight = std::max(static_cast<double>(lambda[k]), 1e-3);
      largest = std::max(largest, weight * (x.objectives[k] - z[k]) / ranges[k]);
    }
    return largest;
  }

 private:
  std::vector<double> z;
  std::vector<double> ranges;
};

Loop moea_d(Search& search) {
  const bool normalize = search.options.flag("normalize");
  const std::vector<Weights> lambda = spread_weights(search.objectives(), search.options.count("population"));
  const std::size_t N = lambda.size();
  const std::size_t T = std::min(N, search.options.count("neighbours"));
  std::vector<std::vector<std::size_t>> B(N);
  for (std::size_t i = 0; i < N; ++i) B[i] = neighbourhood(lambda, i, T);

  Population x = search.first_population(N);  // Step 1.3
  co_await search.score(x);
  Tchebycheff g(search.objectives());
  for (const Candidate& member : x) g.update_reference(member);

  Breeder breeder(search);
  Candidate y;
  for (;;) {
    if (normalize) g.normalize(x);
    for (std::size_t i = 0; i < N; ++i) {
      // Step 2.1: two different neighbours breed.
      std::size_t parent = T;
      y.x = breeder.child([&]() -> const Point& {
        parent = parent == T ? search.random.below(T) : search.random.other_than({parent}, T);
        return x[B[i][parent]].x;
      });
      if (i + 1 < N) {
        co_await search.score_phase(y);
      } else {
        co_await search.score(y);
      }

      g.update_reference(y);
      for (const std::size_t j : B[i]) {
        if (g(y, lambda[j]) <= g(x[j], lambda[j])) x[j] = y;  // Step 2.4
      }
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<moea_d, Abilities{.pareto = true, .starts = true}>({
    .name = "moead",
    .summary =
        "MOEA/D: each member minimizes its own weighting of the objectives, and breeds with its neighbours\n"
        "This is the paper's form with Tchebycheff's approach, simulated binary crossover and polynomial mutation.\n"
        "It scores one point at a time. The front of all scored points is the paper's external population.\n"
        "A weight of 0 counts as 0.001/H. Children are clipped to the box, and a switch is flipped, not moved.",
    .citation =
        "Zhang and Li (2007), MOEA/D: A Multiobjective Evolutionary Algorithm Based on Decomposition, IEEE TEVC 11",
    .options = {integer("population", 100, {2, 5000},
                        "The most weight vectors; with three objectives, 100 gives a lattice of 91"),
                integer("neighbours", 20, {2, 5000}, "T, the members that breed together and that a child may replace"),
                flag("normalize", false,
                     "Divide each objective by its range in the population, for objectives in different units"),
                real("crossover", 1, {0, 1}, "The chance that a child has two parents"), Breeder::crossover_index(),
                Breeder::mutation_index()},
}))
