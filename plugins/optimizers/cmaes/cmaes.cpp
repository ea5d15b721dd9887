// The names are those of Hansen's tutorial. Where that takes the symmetric root of C, this takes the Cholesky factor,
// which costs far less and adapts as well (Krause, Arbones and Igel 2016).

// Otherwise the order of Eigen's sums would follow the processor's cache sizes.
#define EIGEN_NO_CPUID
#include <Eigen/Cholesky>
#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>

#include "restarts.hpp"

using namespace flockfit::sdk;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {

struct Constants {
  Constants(double dimensions, std::size_t lambda, bool active)
      : n(dimensions), mu(static_cast<Eigen::Index>(lambda / 2)), w(lambda) {
    for (Eigen::Index i = 0; i < w.size(); ++i) {
      w[i] = std::log((static_cast<double>(lambda) + 1) / 2) - std::log(static_cast<double>(i + 1));
    }
    w.head(mu) /= w.head(mu).sum();
    mu_eff = 1 / w.head(mu).squaredNorm();
    c_sigma = (mu_eff + 2) / (n + mu_eff + 5);
    d_sigma = 1 + 2 * std::max(0.0, std::sqrt((mu_eff - 1) / (n + 1)) - 1) + c_sigma;
    c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n);
    c_1 = 2 / ((n + 1.3) * (n + 1.3) + mu_eff);
    c_mu = std::min(1 - c_1, 2 * (0.25 + mu_eff - 2 + 1 / mu_eff) / ((n + 2) * (n + 2) + mu_eff));
    expected_norm = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));

    // The worse half has negative weights, whose sum is limited so that C stays positive definite (50 to 53).
    auto negative = w.tail(w.size() - mu);
    negative /= -negative.sum();
    const double mu_eff_negative = 1 / negative.squaredNorm();
    const double limit =
        std::min({1 + c_1 / c_mu, 1 + 2 * mu_eff_negative / (mu_eff + 2), (1 - c_1 - c_mu) / (n * c_mu)});
    negative *= active ? limit : 0;
  }

  double n;
  Eigen::Index mu;
  VectorXd w;
  double mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu, expected_norm;
};

/// The normal distribution N(m, sigma^2 C), in coordinates that are multiplied by the box's widths.
class Distribution {
 public:
  Distribution(const Box& box, const Point& mean, double step, std::size_t lambda, bool active)
      : k(static_cast<double>(mean.size()), lambda, active),
        width(view(box.upper) - view(box.lower)),
        m(view(mean)),
        sigma(step),
        C(MatrixXd::Identity(m.size(), m.size())),
        A(C),
        p_sigma(VectorXd::Zero(m.size())),
        p_c(p_sigma),
        z(m.size(), k.w.size()),
        y(m.size(), k.w.size()),
        drawn(m.size(), k.w.size()) {}

  void sample(Population& offspring, Random& random) {
    random.fill_normal({z.data(), static_cast<std::size_t>(z.size())});
    y.noalias() = A.triangularView<Eigen::Lower>() * z;
    for (Eigen::Index i = 0; i < z.cols(); ++i) {
      drawn.col(i) = m + sigma * width.cwiseProduct(y.col(i));
      offspring[i].x.assign(drawn.col(i).data(), drawn.col(i).data() + m.size());
    }
  }

  /// `order` ranks the offspring. False once the distribution has collapsed.
  bool adapt(const Population& offspring, const std::vector<std::size_t>& order) {
    // Each sample's weight, in the order in which they were drawn.
    VectorXd w(k.w.size());
    VectorXd y_w = VectorXd::Zero(m.size());
    VectorXd z_w = y_w;
    for (Eigen::Index rank = 0; rank < w.size(); ++rank) {
      const auto i = static_cast<Eigen::Index>(order[rank]);
      const bool moved = view(offspring[i].x) != drawn.col(i);
      if (rank >= k.mu) {
        // A clipped point or a migrant is no sample of this distribution, so it is no reason to narrow it.
        w[i] = moved ? 0 : k.w[rank];
        continue;
      }
      if (moved) retrace(i, offspring[i].x);
      w[i] = k.w[rank];
      y_w += w[i] * y.col(i);
      z_w += w[i] * z.col(i);
    }
    m += sigma * width.cwiseProduct(y_w);

    ++g;
    p_sigma = (1 - k.c_sigma) * p_sigma + std::sqrt(k.c_sigma * (2 - k.c_sigma) * k.mu_eff) * z_w;
    const double path = p_sigma.norm() / k.expected_norm;
    const double h_sigma = path / std::sqrt(1 - std::pow(1 - k.c_sigma, 2 * g)) < 1.4 + 2 / (k.n + 1) ? 1 : 0;
    p_c = (1 - k.c_c) * p_c + h_sigma * std::sqrt(k.c_c * (2 - k.c_c) * k.mu_eff) * y_w;
    sigma *= std::exp(k.c_sigma / k.d_sigma * (path - 1));

    C *= 1 + k.c_1 * (1 - h_sigma) * k.c_c * (2 - k.c_c) - k.c_1 - k.c_mu * w.sum();  // (47)
    C.selfadjointView<Eigen::Lower>().rankUpdate(p_c, k.c_1);
    for (Eigen::Index i = 0; i < w.size(); ++i) {
      if (w[i] < 0) w[i] *= k.n / (z.col(i).squaredNorm() + 1e-18);  // (46)
    }
    weighted.noalias() = y * (k.c_mu * w).asDiagonal();
    C.triangularView<Eigen::Lower>() += weighted * y.transpose();
    return factorize() && !collapsed();
  }

 private:
  static Eigen::Map<const VectorXd> view(const Point& x) { return {x.data(), static_cast<Eigen::Index>(x.size())}; }

  /// Recomputes y and z for a clipped point or a migrant. A very long step would distort C, so it is shortened.
  void retrace(Eigen::Index i, const Point& x) {
    y.col(i) = (view(x) - m).cwiseQuotient(width) / sigma;
    z.col(i) = A.triangularView<Eigen::Lower>().solve(y.col(i));
    const double shortening = std::min(1.0, (2 * std::sqrt(k.n) + 3) / z.col(i).norm());
    y.col(i) *= shortening;
    z.col(i) *= shortening;
  }

  /// The rules tolx, noeffectcoord and tolconditioncov of the `cma` package.
  [[nodiscard]] bool collapsed() const {
    double largest = 0;
    for (Eigen::Index j = 0; j < m.size(); ++j) {
      const double deviation = sigma * std::sqrt(C(j, j));
      if (!std::isfinite(deviation) || m[j] + 0.2 * deviation * width[j] == m[j]) return true;
      largest = std::max(largest, deviation);
    }
    return largest < 1e-13 || A.diagonal().maxCoeff() > 1e7 * A.diagonal().minCoeff();
  }

  /// In many dimensions C changes so slowly that its factor need not follow every generation.
  bool factorize() {
    if (g - factorized_at < 1 / (10 * k.n * (k.c_1 + k.c_mu))) return true;
    factorized_at = g;
    const Eigen::LLT<MatrixXd> cholesky(C);
    A = cholesky.matrixLLT();
    return cholesky.info() == Eigen::Success;
  }

  Constants k;
  VectorXd width;
  VectorXd m;
  double sigma;
  /// C = A A'. Only the lower triangle of each is used.
  MatrixXd C, A;
  VectorXd p_sigma, p_c;
  /// A column for each sample: its normal numbers, its step y = A z, its point, and its step times its weight.
  MatrixXd z, y, drawn, weighted;
  double g = 0;
  double factorized_at = 0;
};

Loop cma_es(Search& search) {
  constexpr std::size_t most_dimensions = 5000;
  constexpr std::size_t largest_doubled = 512;
  if (search.dimensions() > most_dimensions) throw BadInput("its covariance matrix limits it to 5000 dimensions");
  std::size_t lambda = search.options.count("population");
  if (lambda == 1) throw BadInput("population is 1, but must be 0 or at least 2");
  if (lambda == 0) lambda = 4 + static_cast<std::size_t>(3 * std::log(static_cast<double>(search.dimensions())));

  const bool active = search.options.flag("active");
  const double tolerance = search.options.real("tolerance");

  Point mean = search.refining() ? search.guess() : search.first_population(1)[0].x;
  double step = search.options.real(search.refining() ? "refining_step" : "step");
  for (;;) {
    Distribution distribution(search.box, mean, step, lambda, active);
    ScoreWatch watch(static_cast<double>(search.dimensions()), static_cast<double>(lambda), tolerance);
    Population offspring(lambda);
    std::vector<std::size_t> order;
    do {
      distribution.sample(offspring, search.random);
      co_await search.score(offspring);
      order = ranking(offspring);
    } while (!watch.ended(offspring, order) && distribution.adapt(offspring, order));

    // Start afresh with twice the population (Auger and Hansen 2005).
    mean = search.draw_start();
    step = search.options.real("step");
    if (lambda <= largest_doubled) lambda *= 2;
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<cma_es>({
    .name = "cmaes",
    .summary = "CMA-ES: samples a normal distribution that learns the valley's shape, and restarts when it stalls\n"
               "It departs from the package cma in these ways:\n"
               "- It samples with the Cholesky factor, and takes its learning rates from the tutorial.\n"
               "- It clips points where cma transforms the box, and gives a clipped point no negative weight.\n"
               "- It lacks the restart rules for a diverging step, a stalled mean and an axis without effect.\n"
               "- The tolerance is multiplied by the span of a run's first scores, if that is under 1.\n"
               "- A restart doubles the population only up to 1024.",
    .citation = "Hansen (2016), The CMA Evolution Strategy: A Tutorial, arXiv:1604.00772",
    .options = {integer("population", 0, {0, 1e5}, "Samples in a generation; 0 means 4 + 3 ln(dimensions)"),
                real("step", 0.3, {1e-9, 1}, "The first standard deviation, as a share of the box"),
                real("refining_step", 0.03, {1e-9, 1}, "The same as a later stage, which starts at the best point"),
                flag("active", true, "Negative weights: the worse half of the samples narrows the distribution"),
                real("tolerance", 1e-11, {0, 1}, "It restarts once its scores differ by less than this")},
}))
