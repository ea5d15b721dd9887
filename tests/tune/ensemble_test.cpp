#include <set>

#include "base/parallel.hpp"
#include "support/catch.hpp"
#include "tune/ensemble/blocks.hpp"
#include "tune/ensemble/stacking.hpp"
#include "tune/fit.hpp"
#include "tune/tables.hpp"

using namespace flockfit;
using namespace flockfit::testing;

TEST_CASE("blocks are equal, disjoint and close together, and keep related rows apart") {
  const Matrix points = draw_samples(1003, 2, wave, 0, 0).x;
  std::vector<double> keys(GENERATE(0, 1003));
  for (std::size_t row = 0; row < keys.size(); ++row) keys[row] = static_cast<double>(row % 400);
  const tune::Blocks blocks = tune::neighbourhoods(points, keys, 64, 600, 0);
  REQUIRE(blocks.rows.size() == 600 / blocks.size * blocks.size);
  CHECK(std::set(blocks.rows.begin(), blocks.rows.end()).size() == blocks.rows.size());
  for (auto first = blocks.rows.begin(); first != blocks.rows.end(); first += blocks.size) {
    const Indices rows(first, first + blocks.size);
    const Matrix own = points(rows, Eigen::indexing::all);
    CHECK((own.colwise().maxCoeff() - own.colwise().minCoeff()).prod() < (keys.empty() ? 0.1 : 0.4));
    const std::vector<double> own_keys = data::picked(keys, rows);
    CHECK(std::set(own_keys.begin(), own_keys.end()).size() == own_keys.size());
  }
}

TEST_CASE("stacking weighs independent members by their precisions, and drops a useless one") {
  const auto noise = [](double deviation, std::uint64_t seed) {
    return draw_samples(
               4000, 1, [](const Vector&) { return 0.0; }, deviation, seed)
        .y;
  };
  const tune::Stack stacked = tune::stack({noise(1, 1), noise(2, 2), noise(1, 1) * 3}, {}, 0);
  CHECK((stacked.weights - Vector{{0.8, 0.2, 0.0}}).cwiseAbs().maxCoeff() < 0.02);
  CHECK(stacked.weights[2] == 0);
  CHECK(stacked.residuals.array().square().mean() == Approx(0.8).epsilon(0.05));
}

TEST_CASE("the member that suits a table gets the weight") {
  const auto [name, target] = GENERATE(table<std::string, Target>(
      {{"projected", [](const Vector& x) { return std::sin(5 * (x[0] + x[1] - x[2] - x[3])); }},
       {"linear", [](const Vector& x) { return x[0] - 2 * x[1]; }}}));
  const Executor executor;
  const tune::FitResult result =
      tune::fit(plan_for({}, draw_samples(200, 4, target, name == "linear" ? 0 : 0.03, 0)), {});
  CHECK(std::ranges::max(result.members, {}, &tune::MemberResult::weight).member.name == name);
}

TEST_CASE("intervals hold where the model is no better than the mean") {
  const auto noise = [](std::size_t rows, std::uint64_t seed) {
    return draw_samples(
        rows, 3, [](const Vector&) { return 0.0; }, 1, seed);
  };
  const data::Samples test = noise(2000, 1);
  const FitSpec spec{.search = {.kernel = {"rbf"}}, .parameters = {{"gamma", {1e-8, 1e-8}}}};
  CHECK(tune::fit(plan_for(spec, noise(200, 0), test), {}).test_intervals.coverage(test.y) == Approx(0.9).margin(0.05));
}

TEST_CASE("intervals follow the noise, and widen away from the data") {
  const auto draw = [](std::size_t rows, std::uint64_t seed) {
    data::Samples samples = draw_samples(
        rows, 3, [](const Vector&) { return 0.0; }, 1, seed);
    samples.y = samples.x.col(0) + samples.y.cwiseProduct((0.02 + 0.2 * samples.x.col(2).array()).matrix());
    return samples;
  };
  const Executor executor;
  const data::Samples test = draw(3000, 1);
  const FitSpec spec{.ensemble = EnsembleOptions{.members = {{"plain", "rbf"}}}};
  const tune::FitResult result = tune::fit(plan_for(spec, draw(600, 0), test), {});
  for (const double from : {0.0, 0.7}) {
    Indices rows = data::positions(0, test.size());
    std::erase_if(rows, [&](std::size_t row) { return test.x(row, 2) < from || test.x(row, 2) > from + 0.3; });
    const auto& [predicted, lower, upper] = result.test_intervals;
    CHECK(model::Bounded{predicted(rows), lower(rows), upper(rows)}.coverage(test.y(rows, 0)) ==
          Approx(0.9).margin(0.06));
  }
  const Matrix x = (Matrix(2, 3) << 0.5, 0.5, 0.5, 0.5, 4, 0.5).finished();
  const Vector scales = result.model.error_scales(x, result.model.predict(x));
  CHECK(scales[1] > 2 * scales[0]);
}
