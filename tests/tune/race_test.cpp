#include <map>
#include <set>

#include "base/parallel.hpp"
#include "support/catch.hpp"
#include "tune/fit.hpp"
#include "tune/spec_check.hpp"
#include "tune/tables.hpp"
#include "tune/tuning.hpp"

using namespace flockfit;
using namespace flockfit::testing;

namespace {

FitSpec three_kernels(std::size_t evaluations, Indices rows) {
  return {.automatic = false,
          .search = {.optimizer = "random",
                     .kernel = {"linear", "rbf", "polynomial"},
                     .limits = {.evaluations = evaluations},
                     .rows = std::move(rows)}};
}

/// For each size of subsample, how many candidates each trial scored there in a search.
std::map<std::size_t, std::map<std::string, std::size_t>> searched(const tune::Evaluations& evaluations) {
  std::map<std::size_t, std::map<std::string, std::size_t>> counts;
  for (const tune::Evaluation& one : evaluations.list) {
    if (evaluations.stages[one.stage] != "rescored") ++counts[one.rows][evaluations.trials[one.trial]];
  }
  return counts;
}

}  // namespace

TEST_CASE("a race gives half its budget to all trials, and the rest to the leader and the most flexible") {
  const tune::FitPlan plan = plan_for(three_kernels(240, {40, 80}), draw_samples(100, 2, wave, 0.05, 0));
  const tune::Tuned tuned = tune::tune(plan, {});
  auto counts = searched(tuned.search.evaluations);
  // By their default budgets, which are 500, 500 and 600.
  CHECK(counts[40] == std::map<std::string, std::size_t>{{"linear", 37}, {"rbf", 37}, {"polynomial", 46}});
  CHECK_FALSE(counts[80].contains("linear"));
  CHECK(counts[80].contains("polynomial"));
  CHECK(tuned.search.evaluations.list.size() == 240);
  CHECK(tuned.scored_rows.size() == 80);
}

TEST_CASE("a budget too small for several rounds goes to the last, and one too small for the trials is refused") {
  const data::Samples samples = draw_samples(100, 2, wave, 0.05, 0);
  const tune::FitPlan plan = plan_for(three_kernels(20, {40, 80}), samples);
  CHECK(searched(tune::tune(plan, {}).search.evaluations).size() == 1);
  CHECK_THROWS_AS(tune::tune(plan_for(three_kernels(2, {40, 80}), samples), {}), InputError);
}

TEST_CASE("the parameter penalty decides between a plain and a flexible trial") {
  const auto winner = [](double penalty) {
    FitSpec spec = three_kernels(300, {100});
    spec.search.parameter_penalty = penalty;
    const tune::FitPlan plan = plan_for(spec, draw_samples(100, 2, wave, 0.3, 0));
    return tune::tune(plan, {}).best().trial->name;
  };
  CHECK(winner(0) != "linear");
  CHECK(winner(200) == "linear");
}

TEST_CASE("a repeat that is stopped before the deciding rows does not displace a finished one") {
  struct StopLater : Progress {
    void advance(std::size_t evaluations, double /*best*/) override {
      if ((done += evaluations) > 75) source.request_stop();
    }
    std::stop_source source;
    std::size_t done = 0;
  } stopper;
  // In these units the evidence is far below the RMSE, so the two kinds of merit must not be compared.
  const data::Samples samples = draw_samples(
      60, 2, [](const Vector& x) { return 1e4 * wave(x); }, 1e3, 0);
  FitSpec spec = three_kernels(60, {60});
  spec.search.objectives = {"evidence"};
  spec.search.deciding_rows = 60;
  const tune::FitPlan once = plan_for(spec, samples);
  const model::Candidate finished = tune::tune(once, {}).best().candidate;
  spec.search.repeats = 2;
  const Executor executor(1, stopper.source.get_token());
  const tune::Tuned cut = tune::tune(plan_for(spec, samples), {.services = {.progress = &stopper}});
  CHECK(cut.was_interrupted());
  CHECK(cut.best().candidate == finished);
}

TEST_CASE("a search on some rows is blind to the targets of the others") {
  data::Samples samples = draw_samples(120, 3, wave, 0.1, 1);
  const Indices rows = data::positions(0, 90);
  const tune::FitPlan plan = plan_for({}, samples);
  samples.y.bottomRows(30).array() *= -100;
  const tune::FitPlan altered = plan_for({}, samples);
  const tune::Tuned tuned = tune::tune(plan, {}, rows);
  CHECK(tune::tune(altered, {}, rows).best().candidate == tuned.best().candidate);
  CHECK(tuned.seen_rows == rows);
}

TEST_CASE("a resolved spec resolves to itself, and lists the plugins that it uses") {
  const data::Samples samples = draw_samples(60, 3, wave, 0.1, 0);
  const tune::FitPlan plan = plan_for({}, samples);
  const tune::FitPlan again = plan_for(plan.spec, samples);
  CHECK(tune::fit(again, {}).train_predicted == tune::fit(plan, {}).train_predicted);
  std::set<std::string> labels;
  for (const Label& label : again.spec.labels) labels.insert(label.name);
  CHECK(labels == std::set<std::string>{"adaptive", "lbfgs", "linear", "log-parameter", "projected", "warped"});
}

TEST_CASE("a wrong spec is refused with its key") {
  const auto wrong_key = [](const FitSpec& spec) {
    try {
      tune::require_valid(spec, host::Catalog());
    } catch (const tune::KeyError& error) {
      return error.key;
    }
    return std::string();
  };
  CHECK(wrong_key({}).empty());
  CHECK(wrong_key({.search = {.repeats = 0}}) == "search.repeats");
  CHECK(wrong_key({.search = {.limits = {.seconds = -1}}}) == "search.seconds");
  CHECK(wrong_key({.search = {.optimizer = "gwo+nelder-meed"}}) == "search.optimizer");
  CHECK(wrong_key({.search = {.objectives = {"mse", "feature-count"}}}) == "search.objectives");
  CHECK(wrong_key({.validation = {.folds = 1}}) == "validation.folds");
  CHECK(wrong_key({.islands = IslandOptions{.count = 0}}) == "islands.count");
}
