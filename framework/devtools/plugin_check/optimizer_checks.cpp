#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <limits>

#include "base/error.hpp"
#include "devtools/plugin_check/check.hpp"
#include "devtools/plugin_check/child_process.hpp"
#include "experiments/compare/statistics.hpp"
#include "host/optimizer.hpp"
#include "search/search.hpp"

namespace flockfit::devtools {
namespace {

using search::Box;
using search::History;
using search::Point;

/// The squared distance from `centre`, in widths of the box. Two more objectives are the distances from the box's
/// lower and upper corners.
struct Sphere : search::Objective {
  Sphere(Box space, Point bottom) : bounds(std::move(space)), centre(std::move(bottom)) {}
  explicit Sphere(std::size_t dimensions) : Sphere(Box(dimensions, -1, 1), Point(dimensions, 0.3)) {}

  Box bounds;
  Point centre;
  std::size_t objectives = 1;
  /// Sees each point with its value, and returns the value to report.
  std::function<double(std::span<const double>, double)> filter;

  [[nodiscard]] const Box& box() const override { return bounds; }
  [[nodiscard]] std::size_t count() const override { return objectives; }
  [[nodiscard]] bool has_gradient() const override { return true; }

  [[nodiscard]] double distance(std::span<const double> x, const Point& from) const {
    double sum = 0;
    for (std::size_t j = 0; j < x.size(); ++j) sum += std::pow((x[j] - from[j]) / bounds.width(j), 2);
    return sum;
  }

  void score(std::span<const double> points, std::span<double> values, std::span<double> gradients) const override {
    const std::size_t n = centre.size();
    for (std::size_t i = 0; i < points.size() / n; ++i) {
      const auto x = points.subspan(i * n, n);
      values[i * objectives] = filter ? filter(x, distance(x, centre)) : distance(x, centre);
      if (objectives > 1) values[i * objectives + 1] = distance(x, bounds.lower);
      if (objectives > 2) values[i * objectives + 2] = distance(x, bounds.upper);
      for (std::size_t j = 0; j < n && !gradients.empty(); ++j) {
        gradients[i * n + j] = 2 * (x[j] - centre[j]) / std::pow(bounds.width(j), 2);
      }
    }
  }
};

/// What someone needs to know to find the cause of a crash.
std::string situation_of(const PluginUnderTest& tested, const Sphere& sphere, Limits limits) {
  std::string text = fmt::format("in a search with dimensions = {}, objectives = {}, {} = {}", sphere.centre.size(),
                                 sphere.objectives, limits.evaluations > 0 ? "evaluations" : "generations",
                                 std::max(limits.evaluations, limits.generations));
  for (const auto& [name, value] : tested.changed_options) text += fmt::format(", {} = {}", name, host::to_text(value));
  if (sphere.objectives == 1 && host::takes_several_objectives(tested.plugin)) {
    text += ". A Pareto optimizer gets problems with one objective too: search.objectives() tells how many";
  }
  return text;
}

/// Runs the optimizer. The host throws if it proposes a point that is NaN or outside the box.
History search_on(const PluginUnderTest& tested, const Sphere& sphere, Limits limits, std::uint64_t seed = 0,
                  std::vector<Point> starts = {}, search::Tracking tracking = {}) {
  note_activity(situation_of(tested, sphere, limits));
  search::Search search(sphere, {"check", seed, {}}, std::move(tracking));
  search.run({.optimizers = {tested.plugin}, .limits = limits, .starts = std::move(starts)});
  if (search.history().size() == 0) throw Failure("it ends without proposing any point");
  return search.take_history();
}

double lowest_of(const History& history) {
  return history.score(history.best);
}

std::string stays_in_bounds(const PluginUnderTest& tested) {
  Box lopsided;
  lopsided.add(-1e6, -10);
  lopsided.add(0, 1e-6);
  lopsided.add(3, 9, FLOCKFIT_INTEGER);
  lopsided.add(-1, 1, FLOCKFIT_SWITCH, 0.5);
  Sphere beyond(lopsided, {1e5, -1e-6, 12, -3});
  search_on(tested, beyond, {.evaluations = 600});
  search_on(tested, beyond, {.evaluations = 200}, 1, {lopsided.upper, lopsided.lower});
  for (beyond.objectives = 2; beyond.objectives <= 3; ++beyond.objectives)
    search_on(tested, beyond, {.evaluations = 200});
  return "every point is inside a lopsided box, with the minimum outside it";
}

std::string keeps_to_budgets(const PluginUnderTest& tested) {
  constexpr std::size_t generations = 5;
  constexpr std::size_t endless = 100'000;
  Sphere sphere(3);
  for (const std::size_t tiny : {1, 2, 7}) search_on(tested, sphere, {.evaluations = tiny});
  const std::size_t used = search_on(tested, sphere, {.evaluations = 1000}).size();

  std::atomic<std::size_t> scored = 0;
  sphere.filter = [&](std::span<const double>, double value) {
    if (++scored < endless) return value;
    throw Failure("{} generations are not over after {} evaluations; a batch must end each one", generations, endless);
  };
  search_on(tested, sphere, {.generations = generations});
  return used == 1000 ? "it takes budgets of 1 to 1000 evaluations, and one in generations"
                      : fmt::format("it takes any budget, and ends by itself after {} of 1000 evaluations", used);
}

std::string repeats_itself(const PluginUnderTest& tested) {
  const Limits limits{.evaluations = 200};
  const Sphere sphere(4);
  const History first = search_on(tested, sphere, limits);
  if (search_on(tested, sphere, limits).points != first.points) {
    throw Failure("one seed gives two different searches; draw from the host's random stream only");
  }
  Sphere disturbed(4);
  std::atomic<std::size_t> scored = 0;
  disturbed.filter = [&](std::span<const double>, double value) {
    if (++scored == 1) search_on(tested, Sphere(3), {.evaluations = 90}, 1);
    return value;
  };
  if (search_on(tested, disturbed, limits).points != first.points) {
    throw Failure("a search changes when another runs meanwhile; keep no state in static or global variables");
  }
  return search_on(tested, sphere, limits, 1).points != first.points
             ? "a seed gives the same search, also beside another one"
             : "it gives the same search for every seed";
}

std::string survives_failures(const PluginUnderTest& tested) {
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Sphere sphere(3);
  sphere.filter = [&](std::span<const double> x, double value) {
    if (x[0] < -0.2) return not_a_number;
    return x[1] > 0.4 ? infinity : value;
  };
  if (std::isinf(lowest_of(search_on(tested, sphere, {.evaluations = 400})))) {
    throw Failure("it finds no point outside the part of the box that fails");
  }
  if (host::takes_several_objectives(tested.plugin)) {
    Sphere pair = sphere;
    pair.objectives = 2;
    search_on(tested, pair, {.evaluations = 400});
  }
  for (const double everywhere : {not_a_number, 0.0, -1.0}) {
    sphere.filter = [&](std::span<const double>, double) { return everywhere; };
    search_on(tested, sphere, {.evaluations = 200});
  }
  return "it goes on after NaN and infinite scores, and when all scores are equal";
}

std::string takes_any_dimensions(const PluginUnderTest& tested) {
  for (const std::size_t dimensions : {1, 200}) search_on(tested, Sphere(dimensions), {.evaluations = 300});
  return "it runs in 1 and in 200 dimensions";
}

std::string beats_random_search(const PluginUnderTest& tested) {
  if (tested.plugin.plugin->extension(FLOCKFIT_OPTIMIZER_BLIND) != nullptr) {
    return "not expected: it declares that it never looks at scores";
  }
  // An optimizer that is no better than random search passes by chance once in 270 checks.
  constexpr std::size_t spheres = 15;
  constexpr std::size_t needed = 13;
  constexpr std::size_t evaluations = 2000;
  std::size_t wins = 0;
  for (std::size_t seed = 0; seed < spheres; ++seed) {
    Random random(seed, "check");
    const Sphere sphere(Box(6, -1, 1), uniform_point(Box(6, -0.8, 0.8), random));
    double by_chance = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < evaluations; ++i) {
      by_chance = std::min(by_chance, sphere.distance(uniform_point(sphere.bounds, random), sphere.centre));
    }
    // The rest of a search cannot undo a win.
    const auto is_behind = [&](const History& history, auto&&...) { return lowest_of(history) >= by_chance; };
    if (!is_behind(search_on(tested, sphere, {.evaluations = evaluations}, seed, {}, {.watch = is_behind}))) ++wins;
  }
  std::string tally = fmt::format("it beats random search on {} of {} shifted spheres", wins, spheres);
  if (wins < needed) throw Failure("{}, and should on {}", tally, needed);
  return tally;
}

/// Moves the box together with the minimum, which changes nothing for an optimizer that has no bias towards the origin.
std::string measures_origin_bias(const PluginUnderTest& tested) {
  constexpr const char* unbiased = "none: it does as well when the problem is moved";
  const auto score = [&](double offset, std::size_t seed) {
    // Below this, rounding alone favours the origin.
    constexpr double solved = 1e-24;
    const Sphere sphere(Box(10, offset - 0.7, offset + 1.3), Point(10, offset));
    return std::max(solved, lowest_of(search_on(tested, sphere, {.evaluations = 2000}, seed)));
  };
  std::vector<double> centred;
  std::vector<double> moved;
  bool is_suspect = false;
  for (std::size_t seed = 0; seed < 9; ++seed) {
    centred.push_back(score(0, seed));
    moved.push_back(score(0.5, seed));
    // Without a bias, a seed gives the same search in both boxes until rounding parts them. So a few seeds will do.
    is_suspect = is_suspect || moved.back() > 3 * centred.back();
    if (seed == 2 && !is_suspect) return unbiased;
  }
  const double at_origin = experiments::spread_of(centred).median;
  const double elsewhere = experiments::spread_of(moved).median;
  if (elsewhere < 10 * at_origin) return unbiased;
  return fmt::format("it favours the origin: it reaches {:.2g} with the minimum there, and {:.2g} when that is moved",
                     at_origin, elsewhere);
}

}  // namespace

std::vector<Check> optimizer_checks() {
  return {{"bounds", stays_in_bounds},
          {"budget", keeps_to_budgets},
          {"determinism", repeats_itself},
          {"failures", survives_failures},
          {"dimensions", takes_any_dimensions},
          {"beats-random", beats_random_search, false},
          {"origin-bias", measures_origin_bias, false}};
}

}  // namespace flockfit::devtools
