// Kriging with a constant mean, in the symbols of Jones, Schonlau and Welch (1998).
#pragma once

// Otherwise the order of Eigen's sums would follow the processor's cache sizes.
#define EIGEN_NO_CPUID
#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>
#include <utility>

namespace bayes {

using Eigen::ArrayXd;
using Eigen::ArrayXXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// The logarithms of each coordinate's length scale, and last of the noise's variance as a share of the signal's.
using Hyperparameters = ArrayXd;

/// A Gaussian process with the Matérn 5/2 correlation. Its mean and variance are maximum-likelihood estimates.
class GaussianProcess {
 public:
  struct Prediction {
    ArrayXd mean;
    ArrayXd deviation;
  };

  /// `points` has a column for each value. The values must not all be equal.
  GaussianProcess(const MatrixXd& points, const VectorXd& values, const Hyperparameters& theta)
      : inverse_lengths((-theta.head(points.rows())).exp()),
        noise(std::exp(theta[points.rows()])),
        X(scaled(points)),
        s(distances_to(X)),
        decay((-s).exp()) {
    MatrixXd R = (1 + s + s.square() / 3) * decay;
    R.diagonal().setConstant(1 + noise);
    const Eigen::LLT<MatrixXd> cholesky(R);
    if (cholesky.info() != Eigen::Success) throw std::runtime_error("its correlation matrix is not positive definite");
    L = cholesky.matrixL();
    const VectorXd ones = whitened(MatrixXd::Ones(values.size(), 1));
    residuals = whitened(values);
    mu = ones.dot(residuals) / ones.squaredNorm();
    residuals -= mu * ones;
    variance = residuals.squaredNorm() / static_cast<double>(values.size());
  }

  /// The posterior mean and standard deviation of the noise-free objective, at each column of `points`.
  [[nodiscard]] Prediction predict(const MatrixXd& points) const {
    const MatrixXd r = whitened(correlations_to(scaled(points)));
    const ArrayXd unexplained = (1 - r.colwise().squaredNorm().array()).max(1e-14).transpose();
    return {mu + (r.transpose() * residuals).array(), (variance * unexplained).sqrt()};
  }

  /// Takes the prediction at a point for its value, so that the next point of a batch goes elsewhere (the kriging
  /// believer of Ginsbourger, Le Riche and Carraro 2010). `likelihood_gradient` must not be called afterwards.
  void believe(const VectorXd& point) {
    const Index n = X.cols();
    const MatrixXd x = scaled(point);
    const VectorXd r = whitened(correlations_to(x));
    X.conservativeResize(Eigen::NoChange, n + 1);
    X.col(n) = x;
    L.conservativeResizeLike(MatrixXd::Zero(n + 1, n + 1));
    L.row(n).head(n) = r;
    L(n, n) = std::sqrt(noise + std::max(0.0, 1 - r.squaredNorm()));
    residuals.conservativeResizeLike(VectorXd::Zero(n + 1));
  }

  /// The gradient of the profile log-likelihood, -n/2 log(variance) - 1/2 log |R|, in the hyperparameters.
  [[nodiscard]] ArrayXd likelihood_gradient() const {
    // Each derivative is the sum of W times the derivative of R, halved.
    const MatrixXd inverse_root = whitened(MatrixXd::Identity(X.cols(), X.cols()));
    const VectorXd alpha = inverse_root.transpose() * residuals;
    MatrixXd W = alpha * alpha.transpose() / variance;
    W.noalias() -= inverse_root.transpose() * inverse_root;

    ArrayXd gradient(X.rows() + 1);
    gradient[X.rows()] = noise * W.trace() / 2;
    // By a log length, R changes by (1 + s) exp(-s) / 3 times the squared difference in that coordinate.
    W.array() *= (1 + s) * decay / 3;
    W.diagonal().setZero();
    gradient.head(X.rows()) = X.cwiseAbs2() * W.rowwise().sum() - (X * W).cwiseProduct(X).rowwise().sum();
    return gradient;
  }

 private:
  /// Divides each coordinate by its length scale, and multiplies it by Matérn's factor sqrt(5).
  [[nodiscard]] MatrixXd scaled(const MatrixXd& points) const {
    return points.array().colwise() * (std::sqrt(5.0) * inverse_lengths);
  }

  /// Computed from differences, since a matrix product would lose the distance between close points to cancellation.
  [[nodiscard]] ArrayXXd distances_to(const MatrixXd& others) const {
    const ArrayXXd rows = X.transpose();
    ArrayXXd squares = ArrayXXd::Zero(X.cols(), others.cols());
    for (Index i = 0; i < others.cols(); ++i) {
      for (Index j = 0; j < X.rows(); ++j) squares.col(i) += (rows.col(j) - others(j, i)).square();
    }
    return squares.sqrt();
  }

  [[nodiscard]] MatrixXd correlations_to(const MatrixXd& others) const {
    const ArrayXXd distance = distances_to(others);
    return (1 + distance + distance.square() / 3) * (-distance).exp();
  }

  [[nodiscard]] MatrixXd whitened(MatrixXd columns) const {
    L.triangularView<Eigen::Lower>().solveInPlace(columns);
    return columns;
  }

  ArrayXd inverse_lengths;
  double noise;
  /// The scaled points, their distances s, and exp(-s).
  MatrixXd X;
  ArrayXXd s, decay;
  /// R = L L'.
  MatrixXd L;
  /// The values less their mean, whitened.
  VectorXd residuals;
  double mu = 0;
  double variance = 0;
};

/// Tracks the hyperparameters' MAP estimate as the data change, with a few steps of Rprop (Riedmiller and Braun 1993)
/// for each fit.
class Fitter {
 public:
  explicit Fitter(Index dimensions)
      : theta_(Hyperparameters::Constant(dimensions + 1, std::log(0.5))),
        steps_(ArrayXd::Constant(dimensions + 1, 0.3)),
        last_gradient_(ArrayXd::Zero(dimensions + 1)) {
    theta_[dimensions] = std::log(1e-4);
  }

  GaussianProcess fit(const MatrixXd& points, const VectorXd& values) {
    constexpr double prior_variance = 0.2;
    const Index d = points.rows();
    // The first fit starts from a guess, and each later one from the fit before.
    for (int left = std::exchange(fitted_, true) ? 2 : 15; left > 0; --left) {
      ArrayXd gradient = GaussianProcess(points, values, theta_).likelihood_gradient();
      // A few points cannot tell many lengths apart, so a normal prior draws their logarithms together.
      gradient.head(d) -= (theta_.head(d) - theta_.head(d).mean()) / prior_variance;
      for (Index k = 0; k <= d; ++k) {
        steps_[k] = std::clamp(steps_[k] * (gradient[k] * last_gradient_[k] < 0 ? 0.5 : 1.2), 0.03, 0.5);
        const double moved = theta_[k] + std::copysign(steps_[k], gradient[k]);
        theta_[k] = k < d ? std::clamp(moved, std::log(0.005), std::log(4.0))
                          : std::clamp(moved, std::log(1e-10), std::log(0.2));
      }
      last_gradient_ = std::move(gradient);
    }
    return {points, values, theta_};
  }

  /// Each length scale, divided by their geometric mean.
  [[nodiscard]] ArrayXd relative_lengths() const {
    const auto logarithms = theta_.head(theta_.size() - 1);
    return (logarithms - logarithms.mean()).exp();
  }

 private:
  Hyperparameters theta_;
  ArrayXd steps_;
  ArrayXd last_gradient_;
  bool fitted_ = false;
};

inline double log_normal_density(double z) {
  return -z * z / 2 - std::log(2 * std::numbers::pi) / 2;
}

/// The logarithm of the expected improvement on `lowest`, which still orders points where that itself rounds to 0.
inline double log_expected_improvement(double lowest, double mean, double deviation) {
  const double z = (lowest - mean) / deviation;
  const double log_density = log_normal_density(z);
  if (z < -20) return std::log(deviation) + log_density - std::log(z * z + 3);
  return std::log(deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 + std::exp(log_density)));
}

/// The logarithm of the chance that a normal number is below `limit`.
inline double log_chance_below(double limit, double mean, double deviation) {
  const double z = (limit - mean) / deviation;
  if (z < -20) return log_normal_density(z) - std::log(-z);
  return std::log(std::erfc(-z / std::numbers::sqrt2) / 2);
}

}  // namespace bayes
