// The names are those of Hansen's tutorial. Where that takes the symmetric root of C, this takes the Cholesky factor,
// which costs far less and adapts as well (Krause, Arbones and Igel 2016).

// Otherwise the order of Eigen's sums would follow the processor's cache sizes.
#define EIGEN_NO_CPUID
#include <Eigen/Cholesky>
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;
using Eigen::MatrixXd;
using Eigen::VectorXd;

namespace {

struct Constants {
  Constants(double dimensions, std::size_t lambda) : n(dimensions), w(lambda / 2) {
    for (Eigen::Index i = 0; i < w.size(); ++i) {
      w[i] = std::log((static_cast<double>(lambda) + 1) / 2) - std::log(static_cast<double>(i + 1));
    }
    w /= w.sum();
    mu_eff = 1 / w.squaredNorm();
    c_sigma = (mu_eff + 2) / (n + mu_eff + 5);
    d_sigma = 1 + 2 * std::max(0.0, std::sqrt((mu_eff - 1) / (n + 1)) - 1) + c_sigma;
    c_c = (4 + mu_eff / n) / (n + 4 + 2 * mu_eff / n);
    c_1 = 2 / ((n + 1.3) * (n + 1.3) + mu_eff);
    c_mu = std::min(1 - c_1, 2 * (mu_eff - 2 + 1 / mu_eff) / ((n + 2) * (n + 2) + mu_eff));
    expected_norm = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  }

  double n;
  VectorXd w;
  double mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu, expected_norm;
};

/// The normal distribution N(m, sigma^2 C), in coordinates that are multiplied by the box's widths.
class Distribution {
 public:
  Distribution(const Box& box, const Point& mean, double step, std::size_t lambda)
      : k(static_cast<double>(mean.size()), lambda),
        width(view(box.upper) - view(box.lower)),
        m(view(mean)),
        sigma(step),
        C(MatrixXd::Identity(m.size(), m.size())),
        A(C),
        p_sigma(VectorXd::Zero(m.size())),
        p_c(p_sigma) {}

  void sample(Point& x, Random& random) const {
    VectorXd z(m.size());
    for (double& coordinate : z) coordinate = random.normal();
    const VectorXd drawn = m + sigma * width.cwiseProduct(A.triangularView<Eigen::Lower>() * z);
    x.assign(drawn.begin(), drawn.end());
  }

  /// `ranked` has the best first. False once the distribution has collapsed.
  bool adapt(const Population& ranked) {
    MatrixXd y(m.size(), k.w.size());
    VectorXd z_w = VectorXd::Zero(m.size());
    for (Eigen::Index i = 0; i < y.cols(); ++i) {
      y.col(i) = (view(ranked[i].x) - m).cwiseQuotient(width) / sigma;
      const VectorXd z = A.triangularView<Eigen::Lower>().solve(y.col(i));
      // A clipped point or a migrant can be a very unlikely sample, which would distort C, so its step is shortened.
      const double shortening = std::min(1.0, (2 * std::sqrt(k.n) + 3) / z.norm());
      y.col(i) *= shortening;
      z_w += k.w[i] * shortening * z;
    }
    const VectorXd y_w = y * k.w;
    m += sigma * width.cwiseProduct(y_w);

    ++g;
    p_sigma = (1 - k.c_sigma) * p_sigma + std::sqrt(k.c_sigma * (2 - k.c_sigma) * k.mu_eff) * z_w;
    const double path = p_sigma.norm() / k.expected_norm;
    const double h_sigma = path / std::sqrt(1 - std::pow(1 - k.c_sigma, 2 * g)) < 1.4 + 2 / (k.n + 1) ? 1 : 0;
    p_c = (1 - k.c_c) * p_c + h_sigma * std::sqrt(k.c_c * (2 - k.c_c) * k.mu_eff) * y_w;
    sigma *= std::exp(k.c_sigma / k.d_sigma * (path - 1));

    C *= 1 + k.c_1 * (1 - h_sigma) * k.c_c * (2 - k.c_c) - k.c_1 - k.c_mu;
    C.selfadjointView<Eigen::Lower>().rankUpdate(p_c, k.c_1);
    for (Eigen::Index i = 0; i < y.cols(); ++i) C.selfadjointView<Eigen::Lower>().rankUpdate(y.col(i), k.c_mu * k.w[i]);
    return factorize() && sigma * std::sqrt(C.diagonal().maxCoeff()) > 1e-13;
  }

 private:
  static Eigen::Map<const VectorXd> view(const Point& x) { return {x.data(), static_cast<Eigen::Index>(x.size())}; }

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

  Point mean = search.refining() ? search.guess() : search.first_population(1)[0].x;
  double step = search.options.real(search.refining() ? "refining_step" : "step");
  for (;;) {
    Distribution distribution(search.box, mean, step, lambda);
    Population offspring(lambda);
    do {
      for (Candidate& child : offspring) distribution.sample(child.x, search.random);
      co_await search.score(offspring);
      std::ranges::stable_sort(offspring, better);
    } while (better(offspring.front(), offspring.back()) && distribution.adapt(offspring));

    // It has collapsed, or sees no differences: start afresh with twice the population (Auger and Hansen 2005).
    mean = search.draw_start();
    step = search.options.real("step");
    if (lambda <= largest_doubled) lambda *= 2;
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<cma_es>({
    .name = "cmaes",
    .summary = "CMA-ES: samples a normal distribution that learns the valley's shape, and restarts when it collapses",
    .citation = "Hansen (2016), The CMA Evolution Strategy: A Tutorial, arXiv:1604.00772",
    .options = {integer("population", 0, {0, 1e5}, "Samples in a generation; 0 means 4 + 3 ln(dimensions)"),
                real("step", 0.3, {1e-9, 1}, "The first standard deviation, as a share of the box"),
                real("refining_step", 0.03, {1e-9, 1}, "The same as a later stage, which starts at the best point")},
}))
