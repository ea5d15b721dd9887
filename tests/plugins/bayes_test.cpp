// The parts of bayes against their equations, and the whole on awkward objectives.
#include <Eigen/LU>
#include <functional>
#include <limits>
#include <set>

#include "../../plugins/optimizers/bayes/gaussian_process.hpp"
#include "../../plugins/optimizers/bayes/trust_region.hpp"
#include "../../plugins/optimizers/bayes/warping.hpp"
#include "replay.hpp"

using namespace flockfit;
using namespace flockfit::replaying;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {

constexpr double failed = std::numeric_limits<double>::infinity();

/// Kriging as Jones, Schonlau and Welch write it, with an inverse.
struct Kriging {
  Kriging(const MatrixXd& points, const VectorXd& y, const bayes::Hyperparameters& logarithms)
      : X(points), theta(logarithms.exp()) {
    const auto n = static_cast<double>(y.size());
    MatrixXd R = theta[2] * MatrixXd::Identity(y.size(), y.size());
    for (Eigen::Index i = 0; i < y.size(); ++i) R.col(i) += correlations(X.col(i));
    inverse = R.inverse();
    mu = (inverse * y).sum() / inverse.sum();
    residuals = y.array() - mu;
    variance = residuals.dot(inverse * residuals) / n;
    likelihood = -n / 2 * std::log(variance) - std::log(R.determinant()) / 2;
  }

  [[nodiscard]] VectorXd correlations(const VectorXd& x) const {
    VectorXd r(X.cols());
    for (Eigen::Index i = 0; i < r.size(); ++i) {
      const double d = std::hypot((x[0] - X(0, i)) / theta[0], (x[1] - X(1, i)) / theta[1]);
      r[i] = (1 + std::sqrt(5) * d + 5 * d * d / 3) * std::exp(-std::sqrt(5) * d);
    }
    return r;
  }

  MatrixXd X, inverse;
  VectorXd theta, residuals;
  double mu, variance, likelihood;
};

sdk::Population with_scores(const std::vector<double>& scores) {
  sdk::Population seen;
  seen.reserve(scores.size());
  for (const double score : scores) seen.push_back({{}, score});
  return seen;
}

/// The points that bayes asks for.
Points searched(const sdk::Box& box, std::size_t evaluations, const std::function<double(const Xy&)>& objective,
                const OptionValues& options = {}) {
  Replay replay("bayes", options, {.box = box, .evaluations = evaluations});
  Points all;
  while (all.size() < evaluations) {
    std::vector<double> scores;
    for (const Xy& x : replay.next()) scores.push_back(objective(all.emplace_back(x)));
    replay.tell(scores);
  }
  return all;
}

double bowl(const Xy& x) {
  return std::pow(x[0] - 3.2, 2) + 4 * std::pow(x[1] - 6.1, 2);
}

}  // namespace

TEST_CASE("the Gaussian process follows the equations of kriging") {
  Random random(1, "kriging");
  MatrixXd X(2, 9);
  for (double& entry : X.reshaped()) entry = random.uniform();
  const VectorXd y = ((5 * X.row(0).array()).sin() + X.row(1).array()).transpose();
  const bayes::Hyperparameters theta = Eigen::Array3d(0.3, 0.8, 0.01).log();
  bayes::GaussianProcess model(X, y, theta);
  const Kriging plain(X, y, theta);

  for (Eigen::Index k = 0; k < 3; ++k) {
    const bayes::Hyperparameters step = 1e-5 * VectorXd::Unit(3, k);
    const double slope = (Kriging(X, y, theta + step).likelihood - Kriging(X, y, theta - step).likelihood) / 2e-5;
    CHECK(model.likelihood_gradient()[k] == Approx(slope).epsilon(1e-6));
  }

  const VectorXd x = Eigen::Vector2d(0.4, 0.9);
  const VectorXd r = plain.correlations(x);
  const double unexplained = 1 - r.dot(plain.inverse * r);
  const double mean = plain.mu + r.dot(plain.inverse * plain.residuals);
  CHECK(model.predict(x).mean[0] == Approx(mean).epsilon(1e-10));
  CHECK(model.predict(x).deviation[0] == Approx(std::sqrt(plain.variance * unexplained)).epsilon(1e-10));

  model.believe(x);
  CHECK(model.predict(x).mean[0] == Approx(mean).epsilon(1e-10));
  CHECK(model.predict(x).deviation[0] ==
        Approx(std::sqrt(plain.variance / (1 / unexplained + 1 / 0.01))).epsilon(1e-9));
}

TEST_CASE("the expected improvement is that integral, also far in the tail") {
  for (const double mean : {-3.0, 1.0, 4.0, 40.0, 42.0, 70.0}) {
    constexpr double width = 1e-3;
    double sum = 0;
    for (int slice = 0; slice < 20'000; ++slice) {
      const double gain = (slice + 0.5) * width;
      sum += gain * std::exp(-std::pow((1 - gain - mean) / 2, 2) / 2) / (2 * std::sqrt(2 * std::numbers::pi)) * width;
    }
    CHECK(bayes::log_expected_improvement(1, mean, 2) == Approx(std::log(sum)).epsilon(0).margin(1e-3));
  }
}

TEST_CASE("the trust region doubles after three successes, up to 1.6, and halves after four failed points") {
  bayes::TrustRegion region(2);
  const auto side_after = [&](bool success, int batches, std::size_t size) {
    for (int i = 0; i < batches; ++i) region.record(success, size);
    return region.side();
  };
  CHECK(side_after(false, 3, 1) == 0.8);
  CHECK(side_after(true, 2, 1) == 0.8);
  CHECK(side_after(false, 3, 1) == 0.8);
  CHECK(side_after(false, 1, 1) == 0.4);
  CHECK(side_after(false, 2, 2) == 0.2);
  CHECK(side_after(true, 3, 1) == 0.4);
  CHECK(side_after(true, 9, 1) == 1.6);
}

TEST_CASE("warping keeps the shape of good scores, and tames huge and failed ones") {
  using Values = std::vector<double>;
  const auto warped = [](const Values& scores) { return bayes::warped_scores(with_scores(scores)); };
  CHECK(warped({10, 11, 12, 14, 15, 1e300, failed}) == Values{0, 0.25, 0.5, 1, 1.25, 2.25, 3.25});
  CHECK(warped({-1.7e308, 1.7e308}) == Values{0, 1});
  CHECK(warped({3, failed, failed}) == Values{0, 1, 1});
  CHECK(warped({failed, failed}) == Values{0, 0});
  CHECK(warped({2, 2, 2, 2, 6}) == Values{0, 0, 0, 0, 1});
}

TEST_CASE("a cliff is a jump after three different scores") {
  const auto before = [](const std::vector<double>& scores) { return bayes::count_before_cliff(with_scores(scores)); };
  CHECK(before({1, 2, 5, 1e20, 2e20, failed}) == 3);
  CHECK(before({1, 2, 5, 900, failed, failed}) == 4);
  CHECK(before({1, 1, 2, failed}) == 4);
  CHECK(before({1, 10, 100, 1000}) == 4);
}

TEST_CASE("bayes finds a minimum in 60 evaluations, also beside failed or huge scores and in batches") {
  const double beyond = GENERATE(0.0, 1e200, failed);
  const std::int64_t batch = GENERATE(0, 3);
  const auto objective = [&](const Xy& x) { return bowl(x) + (x[0] + x[1] > 10 ? beyond * (1 + x[0]) : 0); };
  const Points all = searched({2, 0, 10}, 60, objective, {{"batch", batch}});
  // Random search gets this close once in 50 searches.
  CHECK(bowl(std::ranges::min(all, {}, objective)) < 0.02);
}

TEST_CASE("bayes proposes new whole numbers, and goes on when it has seen them all") {
  sdk::Box box;
  for (int j = 0; j < 2; ++j) box.add(0, 30, FLOCKFIT_INTEGER);
  const Points all = searched(box, 25, bowl);
  CHECK(std::ranges::all_of(all, [](const Xy& x) { return x == Xy{std::round(x[0]), std::round(x[1])}; }));
  CHECK(std::set(all.begin(), all.end()).size() == all.size());
  CHECK(std::ranges::min(all, {}, bowl) == Xy{3, 6});

  box.upper = {1, 1};
  const Points few = searched(box, 80, bowl);
  CHECK(std::set(few.begin(), few.end()).size() == 4);
}

TEST_CASE("bayes still refines its best point when the model is full") {
  const Points all = searched({2, 0, 10}, 100, bowl, {{"memory", std::int64_t{12}}, {"tolerance", 1e-6}});
  CHECK(bowl(std::ranges::min(all, {}, bowl)) < 1e-5);
}
