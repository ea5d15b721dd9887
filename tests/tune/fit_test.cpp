#include "tune/fit.hpp"

#include "base/parallel.hpp"
#include "support/catch.hpp"
#include "tune/final_model.hpp"
#include "tune/tables.hpp"

using namespace flockfit;
using namespace flockfit::testing;

namespace {

struct Honesty {
  double coverage = 0;
  /// The validation RMSE over the test RMSE.
  double error_ratio = 0;
};

/// Means over several small, wide tables, on which a search finds much by chance.
Honesty honesty_of(const FitSpec& spec, double noise) {
  constexpr int draws = 12;
  const Executor executor;
  Honesty mean;
  for (int seed = 0; seed < draws; ++seed) {
    const data::Samples test = draw_samples(300, 15, wave, noise, seed + 100);
    const tune::FitResult result = tune::fit(plan_for(spec, draw_samples(50, 15, wave, noise, seed), test), {});
    mean.coverage += result.test_intervals.coverage(test.actual()) / draws;
    mean.error_ratio += result.held_out.rmse / result.test.rmse / draws;
  }
  return mean;
}

}  // namespace

TEST_CASE("intervals and the validation error hold for new rows, which those of the tuning rows do not") {
  FitSpec spec{.labels = {{PluginKind::kernel, "each", "rbf", {{"per_feature", true}}}}};
  spec.search = GENERATE(
      SearchOptions{}, SearchOptions{.kernel = {"each"}},
      SearchOptions{
          .encodings = {"feature-weight"}, .objectives = {"mse", "feature-count"}, .limits = {.evaluations = 300}});
  // With little noise a selection finds the true features, and is hardly flattered.
  const double noise = spec.search.encodings.empty() ? 0.3 : 0.7;
  const Honesty calibrated = honesty_of(spec, noise);
  CHECK(calibrated.coverage == Approx(0.92).margin(0.05));
  CHECK(calibrated.error_ratio > 0.95);
  // An ensemble has no other errors than honest ones.
  if (spec.search.kernel.empty() && spec.search.encodings.empty()) return;
  spec.validation.calibrate = false;
  CHECK(honesty_of(spec, noise).error_ratio < calibrated.error_ratio - 0.1);
}

TEST_CASE("a long table is calibrated on rows that its search never drew") {
  const FitSpec spec{.automatic = false, .search = {.limits = {.evaluations = 10}, .rows = {100}}};
  const tune::FitPlan plan = plan_for(spec, draw_samples(1200, 2, wave, 0.1, 0));
  const tune::Tuned tuned = tune::tune(plan, {});
  Indices all = tune::Calibration(plan, {}, tuned).rows();
  CHECK(all.size() == 1100);
  all.insert(all.end(), tuned.seen_rows.begin(), tuned.seen_rows.end());
  std::ranges::sort(all);
  CHECK(all == data::positions(0, 1200));
}

TEST_CASE("the validation error says how it was made") {
  const data::Samples samples = draw_samples(80, 2, wave, 0.1, 0);
  const tune::FitResult shuffled = tune::fit(plan_for({}, samples), {});
  CHECK(shuffled.held_out_method == ValidationMethod::loo);
  CHECK(shuffled.held_out_rows.size() == 80);
  const tune::FitResult ordered = tune::fit(plan_for({}, samples, {}, true), {});
  CHECK(ordered.held_out_method == ValidationMethod::rolling);
  CHECK(ordered.held_out_rows.size() == 40);
}

TEST_CASE("a few rows in time order, or many folds of them, still give a validation error") {
  const auto [rows, folds] = GENERATE(std::pair(5, 5), std::pair(8, 5), std::pair(80, 79));
  const FitSpec spec{.validation = {.folds = static_cast<std::size_t>(folds)}};
  CHECK(!tune::fit(plan_for(spec, draw_samples(rows, 2, wave, 0.1, 0), {}, true), {}).held_out_rows.empty());
}

TEST_CASE("training falls back on later choices, and then on a lower gamma within its range") {
  const FitSpec spec{.automatic = false, .parameters = {{"gamma", {1, 1e6}}}};
  const tune::FitPlan plan = plan_for(spec, draw_samples(20, 2, wave, 0.1, 0));
  const tune::Trial* trial = &plan.trials.front();
  const std::vector<tune::Choice> ranked{{trial, {{1e6, 1}, {1, 1}}}, {trial, {{5e5, 2}, {1, 1}}}};
  const auto gamma_taken = [&](double limit) {
    double gamma = 0;
    tune::with_first_that_trains(ranked, [&](const tune::Choice& choice) {
      gamma = choice.candidate.parameters.front();
      if (gamma > limit) throw model::Unsolvable("gamma is {}", gamma);
    });
    return gamma;
  };
  CHECK(gamma_taken(1e7) == 1e6);
  CHECK(gamma_taken(6e5) == 5e5);
  CHECK(gamma_taken(2000) == 1e6 / 30 / 30);
  CHECK_THROWS_WITH(gamma_taken(0.5), "gamma is 1000000");
  CHECK_THROWS_WITH(tune::with_first_that_trains(ranked, [](const auto&) { throw Failure("NaN"); }), "NaN");
}

TEST_CASE("a table without noise gets a model that was solved") {
  const auto line = [](const Vector& x) { return x[0] + 2 * x[1]; };
  const FitSpec spec{.automatic = false,
                     .search = {.kernel = {GENERATE("linear", "polynomial", "rbf")},
                                .limits = {.evaluations = 300},
                                .expand_bounds = true},
                     .model = {.refit = true}};
  const data::Samples test = draw_samples(40, 3, line, 0, 1);
  const tune::FitResult result = tune::fit(plan_for(spec, draw_samples(120, 3, line, 0, 0), test), {});
  CHECK(result.test.rmse < 1e-3);
  CHECK((result.model.predict(test.x) - test.actual()).cwiseAbs().maxCoeff() < 1e-2);
}
