// One generation of each optimizer, worked out from its equations with the same random numbers. A wrong optimizer
// still converges on a sphere, so nothing less would show a slip.
#include <algorithm>
#include <cmath>

#include "../../plugins/optimizers/cmaes/restarts.hpp"
#include "replay.hpp"

using namespace flockfit;
using namespace flockfit::replaying;

TEST_CASE("pso follows its equations") {
  Replay replay("pso");
  Points x = start;
  Points p = start;
  Points v(4);
  const auto fly = [&](double w, Xy best) {
    x = each_coordinate([&](std::size_t i, std::size_t j) {
      v[i][j] = w * v[i][j] + 1.5 * replay.r() * (p[i][j] - x[i][j]);
      v[i][j] += 1.5 * replay.r() * (best[j] - x[i][j]);
      return x[i][j] + v[i][j];
    });
  };
  replay.score_start(0.1);
  fly(0.85, g);
  replay.expect(x);

  replay.tell({6, 7, 1, 4}, 0.6);
  p[2] = x[2];
  fly(0.6, x[2]);
  replay.expect(x);
}

TEST_CASE("pso can start with random velocities") {
  Replay replay("pso", {{"population", std::int64_t{4}}, {"first_velocity", 0.01}});
  replay.score_start(0);
  const Points v = each_coordinate([&](std::size_t, std::size_t) { return 0.01 * 2 * bound * (2 * replay.r() - 1); });
  replay.expect(each_coordinate([&](std::size_t i, std::size_t j) {
    replay.r();  // A particle is still at its own best point.
    return start[i][j] + 0.9 * v[i][j] + 1.5 * replay.r() * (g[j] - start[i][j]);
  }));
}

TEST_CASE("gwo follows its equations, and a displaced leader moves down") {
  const bool shift_invariant = GENERATE(false, true);
  Replay replay("gwo", {{"population", std::int64_t{4}}, {"shift_invariant", shift_invariant}});
  const auto hunt = [&](const Points& x, const Points& leaders, double a) {
    return each_coordinate([&](std::size_t i, std::size_t j) {
      double mean = 0;
      for (const Xy& L : leaders) {
        const double A = 2 * a * replay.r() - a;
        const double C = 2 * replay.r();
        mean += (L[j] - A * (shift_invariant ? C * std::abs(L[j] - x[i][j]) : std::abs(C * L[j] - x[i][j]))) / 3;
      }
      return mean;
    });
  };
  replay.score_start(0.25);
  const Points second = hunt(start, {start[1], start[3], start[0]}, 1.5);
  replay.expect(second);
  replay.tell({8, 8, 1, 8}, 0.5);
  replay.expect(hunt(second, {second[2], start[1], start[3]}, 1));
}

TEST_CASE("gwo does not let one point fill several leaders' ranks") {
  Replay replay("gwo", {{"population", std::int64_t{5}}},
                {.box = {2, -bound, bound}, .evaluations = 40, .starts = {9, 9, 9, 9, 9, 9, 3, 0, 0, 6}});
  replay.next();
  // At the end of the budget, every wolf moves to the mean of the leaders.
  replay.tell({1, 1, 1, 2, 3}, 1);
  replay.expect(Points(5, {4, 5}));
}

TEST_CASE("aoa follows its paper or its authors' code, while exploring and after") {
  const bool code = GENERATE(false, true);
  const double t = GENERATE(0.05, 0.15, 0.25, 0.6);
  const double TF = std::exp(t - 1);
  const double d = std::exp(1 - t) - t;
  OptionValues options{{"population", std::int64_t{4}}};
  if (!code) options["variant"] = std::string("paper");
  Replay replay("aoa", options);
  replay.score_start(t);

  Points den(4);
  Points vol(4);
  const Points first_acc = each_coordinate([&](std::size_t i, std::size_t j) {
    den[i][j] = 1 - replay.r();
    vol[i][j] = 1 - replay.r();
    return bound * (2 * replay.r() - 1);
  });
  const double shared = code ? replay.r() : 0;
  const auto approach = [&](std::size_t i, std::size_t j) {
    den[i][j] += (code ? shared : replay.r()) * (den[1][j] - den[i][j]);
    return vol[i][j] += (code ? shared : replay.r()) * (vol[1][j] - vol[i][j]);
  };
  if (!code) each_coordinate(approach);
  std::size_t m = 1;
  double divisor = 1;
  std::vector<double> all;
  const Points acc = each_coordinate([&](std::size_t i, std::size_t j) {
    if (code) approach(i, j);
    if (j == 0 && TF < (code ? 0.45 : 0.5)) m = replay.pick(4);
    if (j == 0 && code) divisor = 1 - replay.r();
    return all.emplace_back((den[m][j] + vol[m][j] * first_acc[m][j]) / (divisor * den[i][j] * vol[i][j]));
  });
  const auto range = std::ranges::minmax(all);

  std::size_t other = 0;
  replay.expect(each_coordinate([&](std::size_t i, std::size_t j) {
    const double acc_n = 0.9 * (acc[i][j] - range.min) / (range.max - range.min) + 0.1;
    if (TF < (code ? 0.4 : 0.5)) {
      if (code) other = replay.pick(4);
      if (!code && j == 0) other = replay.pick(4, {i});
      return start[i][j] + 2 * replay.r() * acc_n * d * (start[other][j] - start[i][j]);
    }
    const double F = 2 * replay.r() - 0.5 <= 0.5 ? 1 : -1;
    return g[j] + F * 6 * replay.r() * acc_n * d * (std::min(1.0, 2 * TF) * g[j] - start[i][j]);
  }));
}

TEST_CASE("boa follows its equations in each variant, and keeps only better moves") {
  const std::string variant = GENERATE("balanced", "published", "fixed");
  const bool balanced = variant == "balanced";
  Replay replay("boa", {{"population", std::int64_t{4}}, {"variant", variant}, {"p", 0.5}});
  const auto fly = [&](const Points& x, const std::vector<double>& scores, double c) {
    Points moved = x;
    for (std::size_t i = 0; i < 4; ++i) {
      const auto rank = static_cast<double>(std::ranges::count_if(scores, [&](double s) { return s <= scores[i]; }));
      const double I = balanced ? rank / 4 : variant == "published" ? scores[i] : 1 / (1 + scores[i]);
      const double f = c * std::pow(I, 0.1);
      const bool global = replay.r() < 0.5;
      const std::size_t to = global ? 1 : replay.pick(4);
      const std::size_t from = global ? i : replay.pick(4, {to});
      double r = 0;
      for (std::size_t j = 0; j < 2; ++j) {
        if (balanced || j == 0) r = replay.r();
        moved[i][j] += (balanced ? r * r * (x[to][j] - x[from][j]) : r * r * x[to][j] - x[from][j]) * f;
      }
    }
    return moved;
  };
  const double c = balanced ? 2 : 0.01;
  replay.score_start(0.1);
  const Points moved = fly(start, start_scores, c);
  replay.expect(moved);

  replay.tell({6, 7, 4, 8});
  const double T = 10;
  const Points kept{start[0], start[1], moved[2], start[3]};
  replay.expect(fly(kept, {5, 2, 4, 3}, variant == "published" ? c + 0.025 / (c * T) : c));
}

TEST_CASE("de follows its equations") {
  const std::string base = GENERATE("rand", "best");
  Replay replay("de", {{"population", std::int64_t{4}}, {"base", base}, {"crossover", 0.4}});
  replay.score_start(0.1);
  Points trials = start;
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t a = replay.pick(4, {i});
    const std::size_t b = replay.pick(4, {i, a});
    const std::size_t c = replay.pick(4, {i, a, b});
    const std::size_t forced = replay.pick(2);
    for (std::size_t j = 0; j < 2; ++j) {
      if (replay.r() >= 0.4 && j != forced) continue;
      trials[i][j] = (base == "best" ? g : start[a])[j] + 0.6 * (start[b][j] - start[c][j]);
    }
  }
  replay.expect(trials);
}

TEST_CASE("ga follows its equations, and keeps its elite") {
  Replay replay("ga");
  const auto breed = [&](const Points& parents, const std::vector<double>& scores, double step) {
    const auto winner = [&] {
      const std::size_t first = replay.pick(4);
      const std::size_t second = replay.pick(4);
      return parents[scores[second] < scores[first] ? second : first];
    };
    Points children(4);
    for (Xy& child : children) {
      child = winner();
      const Xy father = winner();
      const bool crossed = replay.r() < 0.9;
      for (std::size_t j = 0; j < 2; ++j) {
        if (crossed) child[j] += (2 * replay.r() - 0.5) * (father[j] - child[j]);
        if (replay.r() < 0.25) child[j] += step * 2 * bound * replay.normal();
      }
    }
    return children;
  };
  replay.score_start(0.5);
  Points children = breed(start, start_scores, 0.05);
  replay.expect(children);
  replay.tell({4, 6, 8, 5}, 0.75);
  children[2] = g;
  replay.expect(breed(children, {4, 6, 2, 5}, 0.025));
}

TEST_CASE("cmaes follows its equations, with negative weights and without") {
  const bool active = GENERATE(true, false);
  Replay replay("cmaes", {{"population", std::int64_t{4}}, {"step", 0.001}, {"active", active}});
  const double sigma = 0.001 * 2 * bound;
  // Marsaglia's polar method.
  const auto normal_points = [&] {
    Points points;
    while (points.size() < 4) {
      const Xy u{2 * replay.r() - 1, 2 * replay.r() - 1};
      const double radius = std::hypot(u[0], u[1]);
      const double factor = 2 * std::sqrt(-std::log(radius)) / radius;
      if (radius < 1) points.push_back({u[0] * factor, u[1] * factor});
    }
    return points;
  };
  const Points z = normal_points();
  replay.expect(each_coordinate([&](std::size_t i, std::size_t j) { return start[0][j] + sigma * z[i][j]; }));
  replay.tell(start_scores);

  // Hansen's defaults for n = 2 and lambda = 4, whose two best samples count.
  const double w1 = std::log(2.5) / (std::log(2.5) + std::log(1.25));
  const double w2 = 1 - w1;
  const double mu_eff = 1 / (w1 * w1 + w2 * w2);
  const double c_sigma = (mu_eff + 2) / (mu_eff + 7);
  const double c_c = (4 + mu_eff / 2) / (6 + mu_eff);
  const double c_1 = 2 / (3.3 * 3.3 + mu_eff);
  const double c_mu = 2 * (0.25 + mu_eff - 2 + 1 / mu_eff) / (16 + mu_eff);
  const double chi = std::sqrt(2) * (1 - 1.0 / 8 + 1.0 / 84);

  const Xy y{w1 * z[1][0] + w2 * z[3][0], w1 * z[1][1] + w2 * z[3][1]};
  const double length = std::sqrt(mu_eff) * std::hypot(y[0], y[1]) / chi;
  REQUIRE(length < 1.4 + 2.0 / 3);
  const double next_sigma =
      sigma * std::exp(c_sigma / (1 + c_sigma) * (std::sqrt(c_sigma * (2 - c_sigma)) * length - 1));
  const double third = std::log(2.5 / 3) / std::log(2.5 / 3 * 2.5 / 4);
  const double mu_eff_negative = 1 / (third * third + (1 - third) * (1 - third));
  const double limit =
      std::min({1 + c_1 / c_mu, 1 + 2 * mu_eff_negative / (mu_eff + 2), (1 - c_1 - c_mu) / (2 * c_mu)});
  const double negative = active ? -limit : 0;
  const auto C = [&](std::size_t a, std::size_t b) {
    const auto rescaled = [&](const Xy& v) { return 2 * v[a] * v[b] / (v[0] * v[0] + v[1] * v[1]); };
    return (a == b ? 1 - c_1 - c_mu * (1 + negative) : 0) + c_1 * c_c * (2 - c_c) * mu_eff * y[a] * y[b] +
           c_mu * (w1 * z[1][a] * z[1][b] + w2 * z[3][a] * z[3][b]) +
           c_mu * negative * (third * rescaled(z[0]) + (1 - third) * rescaled(z[2]));
  };
  const double below = C(1, 0) / std::sqrt(C(0, 0));
  const Points A{{std::sqrt(C(0, 0)), 0}, {below, std::sqrt(C(1, 1) - below * below)}};
  const Points fresh = normal_points();
  replay.expect(each_coordinate([&](std::size_t i, std::size_t j) {
    return start[0][j] + sigma * y[j] + next_sigma * (A[j][0] * fresh[i][0] + A[j][1] * fresh[i][1]);
  }));
}

TEST_CASE("cmaes restarts with twice the population when its scores are flat, settled or stagnant") {
  const auto generations_until_restart = [](auto scores_in) {
    Replay replay("cmaes", {{"population", std::int64_t{4}}, {"step", 0.001}});
    std::size_t generation = 0;
    std::size_t size = 0;
    while ((size = replay.next().size()) == 4 && generation < 1000) replay.tell(scores_in(++generation));
    CHECK(size == 8);
    return generation;
  };
  using Scores = std::vector<double>;
  CHECK(generations_until_restart([](std::size_t) { return Scores(4, 7); }) == 2);
  CHECK(generations_until_restart([](std::size_t) { return start_scores; }) == 10);
  // The first best score has to leave a history of 10 + 30 * 2 / 4 generations.
  CHECK(generations_until_restart([](std::size_t t) {
          return t == 1 ? start_scores : Scores{0, 1e-12, 2e-12, 3e-12};
        }) == 26);
  // Tiny scores are not taken for settled ones.
  CHECK(generations_until_restart([](std::size_t) { return Scores{0, 1e-20, 2e-20, 3e-20}; }) == 10);

  // Scores that vary but never improve end a run once more than 100 of every fifth generation's are on record.
  ScoreWatch watch(2, 4, 1e-11);
  std::size_t generation = 1;
  const auto offspring = [&] {
    const auto best = static_cast<double>(generation);
    return sdk::Population{{{}, best}, {{}, best + 1}, {{}, best + 2}, {{}, best + 3}};
  };
  while (generation < 1000 && !watch.ended(offspring(), {0, 1, 2, 3})) ++generation;
  CHECK(generation == 505);
}

TEST_CASE("nelder-mead reflects, expands, contracts and shrinks, in generations of three evaluations") {
  Replay replay("nelder-mead", {{"step", 0.004}}, {.box = {2, -bound, bound}, .evaluations = 40, .guess = {0, 0}});
  CHECK(replay.expect({{0, 0}, {8, 0}, {0, 8}}));
  replay.tell({3, 1, 2});
  CHECK_FALSE(replay.expect({{8, 8}}));

  SECTION("a new best point is pushed further") {
    replay.tell({0.5});
    CHECK_FALSE(replay.expect({{12, 12}}));
    replay.tell({0});
    CHECK(replay.expect({{20, 4}}));
  }
  SECTION("a middling point is taken as it is") {
    replay.tell({1.5});
    replay.expect({{16, 0}});
  }
  SECTION("a poor point is contracted outside") {
    replay.tell({2.5});
    replay.expect({{6, 6}});
  }
  SECTION("the worst point is contracted inside, and if that fails all shrink") {
    replay.tell({4});
    replay.expect({{2, 2}});
    replay.tell({5});
    CHECK(replay.expect({{4, 4}, {4, 0}}));
  }
}

TEST_CASE("coordinate-descent doubles a step that gains, and halves one that fails both ways") {
  Replay replay("coordinate-descent", {{"step", 0.004}});
  const std::vector<std::pair<Xy, double>> path{{{0, 0}, 9},   {{8, 0}, 10},  {{-8, 0}, 8},  {{-8, 8}, 9},
                                                {{-8, -8}, 9}, {{-24, 0}, 7}, {{-24, 4}, 6}, {{-56, 4}, 7},
                                                {{8, 4}, 7},   {{-24, 12}, 7}};
  for (std::size_t i = 0; i < path.size(); ++i) {
    CHECK(replay.expect({path[i].first}) == (i % 4 == 3));
    replay.tell({path[i].second});
  }
}

TEST_CASE("coordinate-descent lengthens a step until it leaves a plateau") {
  Replay replay("coordinate-descent", {{"step", 0.004}});
  const std::vector<std::pair<Xy, double>> path{{{0, 0}, 9},   {{8, 0}, 9},   {{16, 0}, 10}, {{-8, 0}, 9},
                                                {{-16, 0}, 9}, {{-32, 0}, 5}, {{-32, 8}, 4}, {{-96, 8}, 4}};
  for (const auto& [point, score] : path) {
    replay.expect({point});
    replay.tell({score});
  }
}

TEST_CASE("coordinate-descent moves an integer by at least 1, and flips a switch") {
  host::OptimizerTask task{.evaluations = 40, .guess = {2.2, -0.5}};
  task.box.add(0, 4, FLOCKFIT_INTEGER);
  task.box.add(-1, 1, FLOCKFIT_SWITCH);
  Replay replay("coordinate-descent", {}, task);
  for (const double whole : {2, 3, 1}) {
    replay.expect({{whole, -0.5}});
    replay.tell({std::abs(whole - 2)});
  }
  replay.expect({{2, 1 - replay.r() / 2}});
}

TEST_CASE("random draws uniformly") {
  Replay replay("random");
  replay.expect(each_coordinate([&](std::size_t, std::size_t) { return bound * (2 * replay.r() - 1); }));
}

TEST_CASE("grid fits the budget, then closes in on its best node") {
  const auto nodes = [](std::size_t side, Xy corner, double spacing) {
    return each_coordinate(
        [&](std::size_t i, std::size_t j) {
          return corner[j] + spacing * static_cast<double>(j == 0 ? i % side : i / side);
        },
        side * side);
  };
  SECTION("as the first stage") {
    Replay replay("grid", {}, {.box = {2, 0, 30}, .evaluations = 24});
    CHECK(replay.expect(nodes(4, {0, 0}, 10)));
    std::vector<double> scores(16, 1);
    scores[6] = 0;
    replay.tell(scores);
    replay.expect(nodes(5, {10, 0}, 5));
  }
  SECTION("as a later one") {
    Replay replay("grid", {}, {.box = {2, 0, 40}, .evaluations = 100, .guess = {7, 20}, .refining = true});
    replay.expect({{7, 20}});
    replay.tell({1});
    replay.expect(nodes(5, {5, 18}, 1));
  }
}

TEST_CASE("a point outside the box is clipped, reflected or drawn again") {
  const std::string boundary = GENERATE("clip", "reflect", "redraw");
  Replay replay("pso", {{"population", std::int64_t{2}}, {"boundary", boundary}},
                {.box = {2, 0, 10}, .evaluations = 9, .starts = {12, 5, 10, -1}});
  if (boundary == "clip") replay.expect({{10, 5}, {10, 0}});
  if (boundary == "reflect") replay.expect({{8, 5}, {10, 1}});
  if (boundary == "redraw") replay.expect({{10 * replay.r(), 5}, {10, 10 * replay.r()}});
}
