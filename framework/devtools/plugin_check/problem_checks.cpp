// A user's problem may be costly, so these checks evaluate few points.
#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "devtools/plugin_check/check.hpp"
#include "host/problem.hpp"
#include "search/constraints.hpp"
#include "search/integers.hpp"

namespace flockfit::devtools {
namespace {

struct ProblemFixture {
  explicit ProblemFixture(const PluginUnderTest& tested) : problem(tested.plugin, 0, Random(0, "problem")) {
    Random random(0, "points");
    while (points.size() < 12) points.push_back(uniform_point(problem.box(), random));
  }

  /// The values of one point, or of several concatenated ones.
  [[nodiscard]] std::vector<double> values_at(std::vector<double> batch) const {
    search::round_integers(search::with_whole_bounds(problem.box()), batch);
    const std::size_t width = problem.objectives() + problem.constraints();
    std::vector<double> values(batch.size() / problem.box().dimensions() * width, NAN);
    problem.evaluate(batch, values);
    return values;
  }

  [[nodiscard]] bool is_finite_at(const std::vector<double>& point) const {
    return std::ranges::all_of(values_at(point), [](double value) { return std::isfinite(value); });
  }

  host::Problem problem;
  std::vector<std::vector<double>> points;
};

std::string has_values(const PluginUnderTest& tested) {
  const ProblemFixture fixture(tested);
  // Optimizers clip to the box, so its corners must not throw, though they may fail.
  for (const auto& corner : {fixture.problem.box().lower, fixture.problem.box().upper}) {
    static_cast<void>(fixture.values_at(corner));
  }
  Random random(0, "points");
  constexpr std::size_t most = 1000;
  for (std::size_t tried = 0; tried < most; ++tried) {
    if (!fixture.is_finite_at(uniform_point(fixture.problem.box(), random))) continue;
    return fmt::format("finite, with {} and {}", counted(fixture.problem.box().dimensions(), "dimension"),
                       counted(fixture.problem.objectives(), "objective"));
  }
  throw Failure("it gives NaN or infinity at all of {} random points", most);
}

std::string depends_on_point_alone(const PluginUnderTest& tested) {
  const ProblemFixture fixture(tested);
  const ProblemFixture twin(tested);
  std::vector<double> batch;
  std::vector<double> one_by_one;
  for (const auto& point : fixture.points) {
    batch.insert(batch.end(), point.begin(), point.end());
    for (const double value : fixture.values_at(point)) one_by_one.push_back(value);
  }
  require_agreement(one_by_one, fixture.values_at(batch), 0, "a point's value changes with time or with its batch");
  require_agreement(one_by_one, twin.values_at(batch), 0, "one seed gives two different problems");
  return "a value depends on its point and the seed alone";
}

std::string evaluates_on_threads(const PluginUnderTest& tested) {
  const ProblemFixture fixture(tested);
  return require_thread_safety([&](std::size_t index) { return fixture.values_at(fixture.points[index]); });
}

std::string has_true_problem_gradient(const PluginUnderTest& tested) {
  const ProblemFixture fixture(tested);
  if (!fixture.problem.has_gradient()) return offers_no_gradient;
  const sdk::Box& box = fixture.problem.box();
  for (const auto& point : std::span(fixture.points).first(3)) {
    if (!fixture.is_finite_at(point)) continue;
    std::vector<double> gradient(point.size());
    fixture.problem.differentiate(point, gradient);
    const double magnitude = std::abs(fixture.values_at(point)[0]);
    for (std::size_t j = 0; j < point.size(); ++j) {
      if (box.kinds[j] == FLOCKFIT_INTEGER) continue;
      const auto along = [&](double step) {
        auto moved = point;
        moved[j] = std::clamp(point[j] + step * box.width(j), box.lower[j], box.upper[j]);
        return fixture.values_at(moved)[0];
      };
      require_slope(gradient[j] * box.width(j), along, magnitude, fmt::format("coordinate {}", j + 1));
    }
  }
  return gradient_agrees;
}

std::string knows_its_solution(const PluginUnderTest& tested) {
  const ProblemFixture fixture(tested);
  const std::optional<double> optimum = fixture.problem.solution().optimum;
  for (const auto& point : fixture.points) {
    const std::vector<double> values = fixture.values_at(point);
    if (!optimum || search::violation_of(std::span(values).subspan(1)) > 0) continue;
    if (values[0] < *optimum - 1e-6 * std::abs(*optimum)) {
      throw Failure("a random point has the value {}, which is below its optimum of {}", values[0], *optimum);
    }
  }
  const std::optional<host::Suite> suite = host::suite_of(*tested.plugin.plugin);
  return fmt::format("{}{}", optimum ? "no random point beats its optimum" : "it declares no optimum",
                     suite ? "; its suite has " + counted(suite->members.size(), "member") : "");
}

}  // namespace

std::vector<Check> problem_checks() {
  return {{"values", has_values},
          {"determinism", depends_on_point_alone},
          {"threads", evaluates_on_threads, false},
          {"optimum", knows_its_solution},
          {"gradient", has_true_problem_gradient}};
}

}  // namespace flockfit::devtools
