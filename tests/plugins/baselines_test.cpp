// The baselines that papers compare with, worked out from their equations as in equations_test.cpp.
#include <algorithm>
#include <cmath>
#include <flockfit/differential.hpp>
#include <flockfit/population.hpp>
#include <limits>
#include <numbers>
#include <numeric>
#include <set>

#include "replay.hpp"

using namespace flockfit;
using namespace flockfit::replaying;

namespace {

/// A flock with its scores, which a test updates beside the optimizer's own.
struct Flock {
  Points x;
  std::vector<double> f;

  void add(const Xy& point, double score) {
    x.push_back(point);
    f.push_back(score);
  }
  void set(std::size_t i, const Xy& point, double score) {
    x[i] = point;
    f[i] = score;
  }
  [[nodiscard]] std::vector<std::size_t> order() const {
    std::vector<std::size_t> ranked(f.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::ranges::stable_sort(ranked, {}, [&](std::size_t i) { return f[i]; });
    return ranked;
  }
  [[nodiscard]] Flock part(const std::vector<std::size_t>& members) const {
    Flock chosen;
    for (const std::size_t i : members) chosen.add(x[i], f[i]);
    return chosen;
  }
  /// The best `size`, in their present order.
  [[nodiscard]] Flock shrunk(std::size_t size) const {
    std::vector<std::size_t> kept = order();
    kept.resize(size);
    std::ranges::sort(kept);
    return part(kept);
  }
  [[nodiscard]] Xy best() const { return x[order().front()]; }
  void keep_better(const Flock& trials) {
    for (std::size_t i = 0; i < f.size(); ++i) {
      if (trials.f[i] < f[i]) set(i, trials.x[i], trials.f[i]);
    }
  }
};

template <class Coordinate>
Xy point_of(Coordinate coordinate) {
  return {coordinate(0), coordinate(1)};
}

/// Several generations on a rugged function, in a box whose walls are often hit.
class Hunt : public Replay {
 public:
  static constexpr double wall = 10;
  static constexpr std::size_t size = 10;

  explicit Hunt(const std::string& name)
      : Replay(name, {{"population", std::int64_t{size}}},
               {.box = {2, -wall, wall}, .evaluations = 400, .starts = starts()}) {}

  /// Expects these points, once clipped, and scores them.
  Flock score(Points points, double progress) {
    for (Xy& x : points) x = point_of([&](std::size_t j) { return std::clamp(x[j], -wall, wall); });
    expect(points);
    Flock flock;
    for (const Xy& x : points) {
      // Rounded, so that the last bits of a point decide no comparison.
      flock.add(x, std::round(1e4 * (std::hypot(x[0] - 3, x[1] + 4) + 2 * std::sin(3 * x[0]))) / 1e4);
      seen.add(x, flock.f.back());
    }
    tell(flock.f, progress);
    return flock;
  }

  Flock score_first() {
    const std::vector<double> flat = starts();
    return score(each_coordinate([&](std::size_t i, std::size_t j) { return flat[2 * i + j]; }, size), 0);
  }

  Flock seen;

 private:
  static std::vector<double> starts() {
    std::vector<double> flat(2 * size);
    for (std::size_t k = 0; k < flat.size(); ++k) flat[k] = 9 * std::sin(static_cast<double>(k * k + 1));
    return flat;
  }
};

}  // namespace

TEST_CASE("woa follows its equations") {
  Hunt hunt("woa");
  Points x = hunt.score_first().x;
  std::set<std::string> moves;
  for (const double t : {0.0, 0.2, 0.4, 0.6}) {
    const Xy prey = hunt.seen.best();
    for (Xy& whale : x) {
      const double A = (2 - 2 * t) * (2 * hunt.r() - 1);
      const double C = 2 * hunt.r();
      const bool spiral = hunt.r() >= 0.5;
      const double l = spiral ? -1 - t + (2 + t) * hunt.r() : 0;
      moves.insert(spiral ? "spiral" : std::abs(A) < 1 ? "encircle" : "search");
      whale = point_of([&](std::size_t j) {
        if (spiral) return std::abs(prey[j] - whale[j]) * std::exp(l) * std::cos(2 * std::numbers::pi * l) + prey[j];
        const double target = std::abs(A) < 1 ? prey[j] : x[hunt.pick(Hunt::size)][j];
        return target - A * std::abs(C * target - whale[j]);
      });
    }
    x = hunt.score(x, t + 0.2).x;
  }
  CHECK(moves.size() == 3);
}

TEST_CASE("hho follows its equations, in all six moves and both dives") {
  constexpr double mantegna_sigma = 0.6965745025576967;
  Hunt hunt("hho");
  Flock hawks = hunt.score_first();
  std::set<int> equations;
  for (const double t : {0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6}) {
    const Xy rabbit = hunt.seen.best();
    Xy mean{};
    for (const Xy& x : hawks.x) mean = point_of([&](std::size_t j) { return mean[j] + x[j] / Hunt::size; });
    Points moved;
    std::vector<bool> dives;
    for (const Xy& x : hawks.x) {
      const double E = 2 * (2 * hunt.r() - 1) * (1 - t);
      const bool low = hunt.r() < 0.5;
      const double r1 = hunt.r();
      const bool exploring = std::abs(E) >= 1;
      const double r2 = exploring ? hunt.r() : 0;
      const Xy other = exploring && low ? hawks.x[hunt.pick(Hunt::size)] : x;
      const int soft = low ? 7 : 4;
      const int hard = low ? 12 : 6;
      const int equation = exploring ? static_cast<int>(low) : std::abs(E) >= 0.5 ? soft : hard;
      const double J = 2 * (1 - r1);
      equations.insert(equation);
      dives.push_back(low && !exploring);
      moved.push_back(point_of([&](std::size_t j) {
        if (equation == 0) return rabbit[j] - mean[j] - r1 * Hunt::wall * (2 * r2 - 1);
        if (equation == 1) return other[j] - r1 * std::abs(other[j] - 2 * r2 * x[j]);
        if (equation == 4) return rabbit[j] - x[j] - E * std::abs(J * rabbit[j] - x[j]);
        if (equation == 6) return rabbit[j] - E * std::abs(rabbit[j] - x[j]);
        return rabbit[j] - E * std::abs(J * rabbit[j] - (equation == 7 ? x : mean)[j]);
      }));
    }
    const Flock Y = hunt.score(moved, t + 0.1);
    Points flights;
    std::vector<std::size_t> divers;
    for (std::size_t i = 0; i < Hunt::size; ++i) {
      if (!dives[i] || Y.f[i] < hawks.f[i]) {
        hawks.set(i, Y.x[i], Y.f[i]);
        continue;
      }
      divers.push_back(i);
      flights.push_back(point_of([&](std::size_t j) {
        const double S = hunt.r();
        const double u = mantegna_sigma * hunt.normal();
        return Y.x[i][j] + S * u / std::pow(std::abs(hunt.normal()), 1 / 1.5);
      }));
    }
    if (divers.empty()) continue;
    equations.insert(8);
    const Flock Z = hunt.score(flights, t + 0.1);
    for (std::size_t k = 0; k < divers.size(); ++k) {
      if (Z.f[k] < hawks.f[divers[k]]) hawks.set(divers[k], Z.x[k], Z.f[k]);
    }
  }
  CHECK(equations.size() == 7);
}

TEST_CASE("ssa follows its equations, with and without an alarm") {
  constexpr double T = 400.0 / 20;
  Hunt hunt("ssa");
  Flock memory = hunt.score_first();
  Flock flock = memory;
  std::set<bool> alarms;
  for (int generation = 0; generation < 12; ++generation) {
    flock = flock.part(memory.order());
    memory = memory.part(memory.order());
    const Xy worst = flock.x.back();
    const bool alarm = hunt.r() >= 0.8;
    alarms.insert(alarm);

    Points moved;
    for (std::size_t rank = 1; rank <= 2; ++rank) {
      const Xy x = memory.x[rank - 1];
      const double drawn = alarm ? hunt.normal() : std::exp(-static_cast<double>(rank) / ((1 - hunt.r()) * T));
      moved.push_back(point_of([&](std::size_t j) { return alarm ? x[j] + drawn : x[j] * drawn; }));
    }
    const Flock producers = hunt.score(moved, 0);
    for (std::size_t i = 0; i < 2; ++i) flock.set(i, producers.x[i], producers.f[i]);

    const Xy leader = flock.best();
    moved.clear();
    for (std::size_t rank = 3; rank <= Hunt::size; ++rank) {
      const Xy x = memory.x[rank - 1];
      if (rank > 5) {
        const double Q = hunt.normal();
        moved.push_back(point_of([&](std::size_t j) { return Q * std::exp((worst[j] - x[j]) / std::pow(rank, 2)); }));
      } else {
        const Xy steps =
            point_of([&](std::size_t j) { return (hunt.r() < 0.5 ? -1 : 1) * std::abs(x[j] - leader[j]); });
        moved.push_back(point_of([&](std::size_t j) { return leader[j] + (steps[0] + steps[1]) / 2; }));
      }
    }
    hunt.score(moved, 0);

    // With 20 scouts in a flock of 10, every sparrow's move is replaced.
    std::vector<std::size_t> lots = memory.order();
    moved.clear();
    for (std::size_t k = 0; k < Hunt::size; ++k) {
      std::swap(lots[k], lots[k + hunt.pick(Hunt::size - k)]);
      const Xy x = memory.x[lots[k]];
      const bool is_best = memory.f[lots[k]] == memory.f[0];
      const double K = is_best ? 2 * hunt.r() - 1 : 0;
      moved.push_back(point_of([&](std::size_t j) {
        if (is_best) return x[j] + K * std::abs(x[j] - worst[j]) / (memory.f[0] - memory.f.back() + 1e-50);
        return memory.x[0][j] + hunt.normal() * std::abs(x[j] - memory.x[0][j]);
      }));
    }
    const Flock scouts = hunt.score(moved, 0);
    for (std::size_t k = 0; k < Hunt::size; ++k) flock.set(lots[k], scouts.x[k], scouts.f[k]);
    memory.keep_better(flock);
  }
  CHECK(alarms.size() == 2);
}

TEST_CASE("dbo follows its equations, with and without an obstacle") {
  Hunt hunt("dbo");
  Flock memory = hunt.score_first();
  Flock beetles = memory;
  Points before = memory.x;
  std::set<bool> obstacles;
  for (int generation = 0; generation < 30; ++generation) {
    const double R = 1 - generation / 100.0;
    const Xy best = memory.best();
    const Xy worst = beetles.x[std::ranges::max_element(beetles.f) - beetles.f.begin()];
    const bool obstacle = hunt.r() >= 0.9;
    obstacles.insert(obstacle);

    // Of 10 beetles, 2 roll, 2 are brood balls, 2 are small and 4 steal.
    Points moved;
    for (std::size_t i = 0; i < 2; ++i) {
      const Xy x = memory.x[i];
      const std::size_t degrees = obstacle ? 1 + hunt.pick(180) : 0;
      const double slope = degrees % 90 == 0 ? 0 : std::tan(static_cast<double>(degrees) * std::numbers::pi / 180);
      const double alpha = !obstacle && hunt.r() < 0.1 ? -1 : 1;
      moved.push_back(point_of([&](std::size_t j) {
        if (obstacle) return x[j] + slope * std::abs(x[j] - before[i][j]);
        return x[j] + alpha * 0.1 * before[i][j] + 0.3 * std::abs(x[j] - worst[j]);
      }));
    }
    const Flock rollers = hunt.score(moved, 1 - R);
    for (std::size_t i = 0; i < 2; ++i) beetles.set(i, rollers.x[i], rollers.f[i]);

    const Xy local = beetles.best();
    moved.clear();
    for (std::size_t i = 2; i < Hunt::size; ++i) {
      const Xy x = memory.x[i];
      const double C1 = i == 4 || i == 5 ? hunt.normal() : 0;
      moved.push_back(point_of([&](std::size_t j) {
        if (i >= 6) return best[j] + 0.5 * hunt.normal() * (std::abs(x[j] - local[j]) + std::abs(x[j] - best[j]));
        const double centre = (i < 4 ? local : best)[j];
        const double Lb = std::clamp(centre * (1 - R), -Hunt::wall, Hunt::wall);
        const double Ub = std::clamp(centre * (1 + R), -Hunt::wall, Hunt::wall);
        if (i >= 4) return x[j] + C1 * (x[j] - Lb) + hunt.r() * (x[j] - Ub);
        const double b1 = hunt.r();
        const double ball = centre + b1 * (x[j] - Lb) + hunt.r() * (x[j] - Ub);
        return centre < 0 ? Ub : std::clamp(ball, Lb, Ub);
      }));
    }
    const Flock others = hunt.score(moved, (generation + 1) / 100.0);
    for (std::size_t i = 2; i < Hunt::size; ++i) beetles.set(i, others.x[i - 2], others.f[i - 2]);
    before = memory.x;
    memory.keep_better(beetles);
  }
  CHECK(obstacles.size() == 2);
}

TEST_CASE("lshade follows its equations, while its memory and archive fill and its population shrinks") {
  Hunt hunt("lshade");
  Flock population = hunt.score_first();
  Points archive;
  // Each pair is CR and F.
  Points M(6, {0.5, 0.5});
  std::size_t updates = 0;
  for (int generation = 1; generation <= 16; ++generation) {
    const std::size_t N = population.x.size();
    Points used;
    Points moved;
    for (std::size_t i = 0; i < N; ++i) {
      const Xy mean = M[hunt.pick(6)];
      const double CR = std::clamp(mean[0] + 0.1 * hunt.normal(), 0.0, 1.0);
      double F = 0;
      while (F <= 0) F = std::min(1.0, mean[1] + 0.1 * std::tan(std::numbers::pi * (hunt.r() - 0.5)));
      used.push_back({CR, F});
      const Xy x = population.x[i];
      const Xy pbest = population.x[population.order()[hunt.pick(2)]];
      const std::size_t r1 = hunt.pick(N, {i});
      const std::size_t r2 = hunt.pick(N + archive.size(), {i, r1});
      const std::size_t forced = hunt.pick(2);
      moved.push_back(point_of([&](std::size_t j) {
        if (hunt.r() >= CR && j != forced) return x[j];
        const Xy& subtracted = r2 < N ? population.x[r2] : archive[r2 - N];
        const double v = x[j] + F * (pbest[j] - x[j]) + F * (population.x[r1][j] - subtracted[j]);
        return std::abs(v) <= Hunt::wall ? v : (std::copysign(Hunt::wall, v) + x[j]) / 2;
      }));
    }
    const Flock trials = hunt.score(moved, generation / 16.0);
    Xy squares{};
    Xy sums{};
    for (std::size_t i = 0; i < N; ++i) {
      const double gain = population.f[i] - trials.f[i];
      if (gain < 0) continue;
      if (gain > 0) archive.push_back(population.x[i]);
      squares = point_of([&](std::size_t j) { return squares[j] + gain * used[i][j] * used[i][j]; });
      sums = point_of([&](std::size_t j) { return sums[j] + gain * used[i][j]; });
      population.set(i, trials.x[i], trials.f[i]);
    }
    if (sums[1] > 0) M[updates++ % 6] = {squares[0] / sums[0], squares[1] / sums[1]};
    population = population.shrunk(std::lround(10 - 6 * generation / 16.0));
    while (std::ssize(archive) > std::lround(2.6 * static_cast<double>(population.x.size()))) {
      archive[hunt.pick(archive.size())] = archive.back();
      archive.pop_back();
    }
  }
  CHECK(updates > 6);
}

TEST_CASE("lsrtde follows its equations, and uses each success at once") {
  Hunt hunt("lsrtde");
  Flock top = hunt.score_first();
  top = top.part(top.order());
  Flock newest = top;
  std::vector<double> M(5, 1);
  double SR = 0.5;
  std::size_t oldest = 0;
  std::size_t updates = 0;
  for (int generation = 1; generation <= 16; ++generation) {
    const std::size_t N = newest.x.size();
    const auto n = static_cast<double>(N);
    const std::vector<std::size_t> order = newest.order();
    std::vector<double> cumulative(N);
    for (std::size_t i = 0; i < N; ++i) cumulative[i] = std::exp(-3 * static_cast<double>(i) / n);
    std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
    double squares = 0;
    double sum = 0;
    for (std::size_t i = 0; i < N; ++i) {
      const std::size_t r1 = hunt.pick(N);
      const std::size_t pbest = hunt.pick(std::max(2, static_cast<int>(n * 0.7 * std::exp(-7 * SR))), {r1});
      std::size_t r2 = pbest;
      while (r2 == pbest)
        r2 = order[std::ranges::upper_bound(cumulative, hunt.r() * cumulative.back()) - cumulative.begin()];
      const std::size_t r3 = hunt.pick(N, {pbest, r2});
      const double F = 0.4 + 0.25 * std::tanh(5 * SR) + 0.02 * hunt.normal();
      const double mean = M[hunt.pick(5)];
      const double CR = std::min(1.0, mean + 0.05 * hunt.normal());
      const std::size_t forced = hunt.pick(2);
      const Xy x = newest.x[r1];
      double share = 0;
      const Xy u = point_of([&](std::size_t j) {
        if (hunt.r() >= CR && j != forced) return x[j];
        share += 0.5;
        const double v = x[j] + F * (top.x[pbest][j] - x[j]) + F * (newest.x[r2][j] - top.x[r3][j]);
        return std::abs(v) <= Hunt::wall ? v : Hunt::wall * (2 * hunt.r() - 1);
      });
      const double score = hunt.score({u}, generation / 16.0).f[0];
      if (score > newest.f[r1]) continue;
      squares += (newest.f[r1] - score) * share * share;
      sum += (newest.f[r1] - score) * share;
      top.add(u, score);
      newest.set(oldest, u, score);
      oldest = (oldest + 1) % N;
    }
    SR = static_cast<double>(top.x.size() - N) / n;
    if (SR > 0) {
      double& entry = M[updates++ % 5];
      entry = (entry + (sum > 0 ? squares / sum : 1)) / 2;
    }
    newest = newest.shrunk(static_cast<std::size_t>(10 - 6 * generation / 16.0));
    oldest %= newest.x.size();
    top = top.part(top.order()).shrunk(newest.x.size());
  }
  CHECK(updates > 5);
}

TEST_CASE("lshade and lsrtde start with 18 and 20 members for each dimension, but no more than the budget") {
  const auto first_size = [](const std::string& name, std::size_t evaluations) {
    return Replay(name, {}, {.box = {2, 0, 1}, .evaluations = evaluations}).next().size();
  };
  CHECK(first_size("lshade", 1000) == 36);
  CHECK(first_size("lsrtde", 1000) == 40);
  CHECK(first_size("lshade", 9) == 9);
}

TEST_CASE("the Lehmer mean of successes ignores failed parents, and takes gains of any size") {
  const double unit = GENERATE(1.0, 5e307, 1e-320);
  sdk::Successes successes;
  successes.add(0.9, std::numeric_limits<double>::infinity());
  CHECK_FALSE(successes.lehmer_mean());
  successes.add(0, unit);
  CHECK(successes.lehmer_mean() == 0.0);
  successes.add(0.5, 2 * unit);
  successes.add(1, 3 * unit);
  CHECK(successes.lehmer_mean().value() == Approx(3.5 / 4));
}
