// TuRBO-1: a Gaussian process models the objective, and proposes points in a trust region around the best one.
#include <algorithm>
#include <cmath>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "../integers.hpp"
#include "gaussian_process.hpp"
#include "trust_region.hpp"
#include "warping.hpp"

using namespace flockfit::sdk;
using namespace bayes;

namespace {

/// The model should see the points that the objective does.
Population rounded(Population points, const Box& box) {
  for (Candidate& point : points) {
    for (std::size_t j = 0; j < point.x.size(); ++j) point.x[j] = nearest_allowed(point.x[j], box, j);
  }
  return points;
}

Population drawn_points(Search& search, std::size_t count) {
  Population points(count);
  for (Candidate& point : points) point.x = search.draw_start();
  return rounded(std::move(points), search.box);
}

/// The expected improvement, times the chance that a point does not fail (Gelbart, Snoek and Adams 2014).
struct Acquisition {
  GaussianProcess objective;
  /// Fitted to 1 for each point that failed or got a huge penalty, and 0 for the others. Absent if there is none.
  std::optional<GaussianProcess> failure = {};
  double lowest = 0;

  /// The logarithm of the acquisition function at each column of `points`.
  [[nodiscard]] ArrayXd at(const MatrixXd& points) const {
    const auto value = objective.predict(points);
    ArrayXd promise(points.cols());
    for (Index i = 0; i < promise.size(); ++i)
      promise[i] = log_expected_improvement(lowest, value.mean[i], value.deviation[i]);
    if (!failure) return promise;
    const auto risk = failure->predict(points);
    for (Index i = 0; i < promise.size(); ++i) promise[i] += log_chance_below(0.5, risk.mean[i], risk.deviation[i]);
    return promise;
  }

  void believe(const MatrixXd& point) {
    lowest = std::min(lowest, objective.predict(point).mean[0]);
    objective.believe(point);
  }
};

/// One trust region's search, from its first points until it has collapsed.
class LocalSearch {
 public:
  LocalSearch(Search& search, Population first)
      : search_(search),
        box_(search.box),
        memory_(search.options.count("memory")),
        seen_(std::move(first)),
        region_(search.dimensions()),
        fitter_(static_cast<Index>(search.dimensions())),
        failure_fitter_(fitter_) {
    tidy();
  }

  [[nodiscard]] double side() const { return region_.side(); }

  /// `tries` is the number of points in each pass of the search for the highest expected improvement.
  Population propose(std::size_t count, std::size_t tries) {
    // Scores that are all equal, or all failures, say nothing about where to look.
    if (gap_between(seen_, 0, seen_.size() - 1) == 0) return drawn_points(search_, count);
    Acquisition acquisition = fit_models();
    for (Population batch;;) {
      batch.push_back({most_promising(acquisition, tries, batch)});
      if (batch.size() == count) return batch;
      acquisition.believe(in_unit_cube({&batch.back(), 1}));
    }
  }

  void learn(const Population& batch) {
    region_.record(better(best_of(batch), seen_.front()), batch.size());
    seen_.insert(seen_.end(), batch.begin(), batch.end());
    tidy();
  }

 private:
  Acquisition fit_models() {
    const MatrixXd points = in_unit_cube(seen_);
    const std::vector<double> values = warped_scores(Ranked(seen_).first(count_before_cliff(seen_)));
    const auto good = static_cast<Index>(values.size());
    Acquisition acquisition{fitter_.fit(points.leftCols(good), VectorXd::Map(values.data(), good))};
    if (good < points.cols()) {
      VectorXd failed = VectorXd::Ones(points.cols());
      failed.head(good).setZero();
      acquisition.failure = failure_fitter_.fit(points, failed);
    }
    return acquisition;
  }

  [[nodiscard]] MatrixXd in_unit_cube(std::span<const Candidate> points) const {
    MatrixXd columns(box_.dimensions(), points.size());
    double* entry = columns.data();
    for (const Candidate& point : points) {
      for (std::size_t j = 0; j < point.x.size(); ++j) *entry++ = (point.x[j] - box_.lower[j]) / box_.width(j);
    }
    return columns;
  }

  /// Maximizes the acquisition in the trust region. The first pass samples the whole region, and each later
  /// one half as widely, around the best sample so far.
  Point most_promising(const Acquisition& acquisition, std::size_t tries, const Population& batch) {
    constexpr std::size_t passes = 9;
    const Point& centre = seen_.front().x;
    const ArrayXd lengths = fitter_.relative_lengths();
    // In many dimensions, a sample that moves in all of them is hardly ever better.
    const double chance_to_move = 20 / static_cast<double>(centre.size());
    Random& random = search_.random;

    Point chosen;
    double highest = -std::numeric_limits<double>::infinity();
    Population samples(tries);
    for (std::size_t pass = 0; pass < passes; ++pass) {
      for (Candidate& sample : samples) sample.x = chosen.empty() ? centre : chosen;
      for (std::size_t j = 0; j < centre.size(); ++j) {
        const double least = moves_in_whole_steps(box_, j) ? 1 : 0;
        const double half_side = std::max(least, side() / 2 * lengths[static_cast<Index>(j)] * box_.width(j));
        const double reach = std::max(least, std::ldexp(half_side, -static_cast<int>(pass)));
        for (Candidate& sample : samples) {
          if (chance_to_move < 1 && !random.chance(chance_to_move)) continue;
          const double moved = sample.x[j] + random.uniform(-reach, reach);
          sample.x[j] = nearest_allowed(std::clamp(moved, centre[j] - half_side, centre[j] + half_side), box_, j);
        }
      }
      const ArrayXd promise = acquisition.at(in_unit_cube(samples));
      for (Index i = 0; i < promise.size(); ++i) {
        const Point& x = samples[i].x;
        if (!(promise[i] > highest) || holds(seen_, x) || holds(batch, x)) continue;
        highest = promise[i];
        chosen = x;
      }
    }
    // With integers, every point of a small region may have been scored.
    return chosen.empty() ? drawn_points(search_, 1)[0].x : chosen;
  }

  static bool holds(const Population& points, const Point& x) {
    return std::ranges::find(points, x, &Candidate::x) != points.end();
  }

  /// Sorts the points by score. A model's cost grows with the cube of its points, so only those nearest the best stay.
  void tidy() {
    std::ranges::stable_sort(seen_, better);
    if (seen_.size() <= memory_) return;
    const ArrayXXd points = in_unit_cube(seen_).array().colwise() / fitter_.relative_lengths();
    std::vector<std::pair<double, std::size_t>> order;
    for (Index i = 0; i < points.cols(); ++i) order.emplace_back((points.col(i) - points.col(0)).square().sum(), i);
    std::ranges::sort(order);
    Population nearest;
    for (std::size_t rank = 0; rank < memory_; ++rank) nearest.push_back(std::move(seen_[order[rank].second]));
    seen_ = std::move(nearest);
    std::ranges::stable_sort(seen_, better);
  }

  Search& search_;
  const Box& box_;
  std::size_t memory_;
  Population seen_;
  TrustRegion region_;
  Fitter fitter_;
  Fitter failure_fitter_;
};

Loop turbo(Search& search) {
  constexpr std::size_t most_tries = 40;
  const std::size_t fixed_batch = search.options.count("batch");
  const double tolerance = search.options.real("tolerance");
  std::size_t size = search.options.count("population");
  if (size == 0) size = std::clamp<std::size_t>(2 * search.dimensions(), 6, 20);

  std::size_t spent = 0;
  for (Population first = rounded(search.first_population(size), search.box);; first = drawn_points(search, size)) {
    co_await search.score(first);
    spent += size;
    LocalSearch local(search, first);
    while (local.side() >= tolerance) {
      // An objective that can be scored many times is cheap, so later points share a fit and get a shorter search.
      const std::size_t per_fit = fixed_batch > 0 || spent < 100 ? 1 : std::min<std::size_t>(spent / 50, 24);
      Population batch = local.propose(std::max(fixed_batch, per_fit), std::max<std::size_t>(4, most_tries / per_fit));
      co_await search.score(batch);
      spent += batch.size();
      local.learn(batch);
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<turbo>({
    .name = "bayes",
    .summary = "Bayesian optimizer for costly objectives: a Gaussian process picks each point, within a trust region\n"
               "This is TuRBO-1, with these departures:\n"
               "- It maximizes the expected improvement, where TuRBO draws from the posterior.\n"
               "- The region halves after max(4, dimensions / 3) failures, not max(4, dimensions).\n"
               "- Any gain is a success, and the first points are uniform, not a Latin hypercube.\n"
               "- Wide gaps between scores are narrowed, so outliers do not swamp the model.\n"
               "- Failures and huge penalties are left out of it, and a second model tells where they lie.\n"
               "- The model keeps only the nearest points, and a prior draws its length scales together.\n"
               "- Integers are rounded before the model judges a point.",
    .citation = "Eriksson, Pearce, Gardner, Turner and Poloczek (2019), Scalable Global Optimization via Local "
                "Bayesian Optimization, NeurIPS 32",
    .options = {integer("population", 0, {0, 1e5},
                        "Random points before the first model; 0 means 2 for each dimension, from 6 to 20"),
                integer("batch", 0, {0, 1000},
                        "Points that are scored in parallel; 0 means 1, and after 100 evaluations up to 24"),
                integer("memory", 100, {2, 2000}, "The most points in the model, which keeps those nearest the best"),
                real("tolerance", 0x1p-7, {1e-6, 0.5},
                     "It restarts once the trust region is smaller than this share of the box")},
}))
