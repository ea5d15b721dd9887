#include "experiments/optimize/improvement.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "data/folds.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::experiments {
namespace {

Matrix kernel_between(const model::Term& term, const Matrix& a, const Matrix& b) {
  Matrix k(a.rows(), b.rows());
  solve::BoundKernel(*term.kernel, term.values).fill(solve::rows_of(a), solve::rows_of(b), k.data(), a.rows());
  return k;
}

}  // namespace

Posterior::Posterior(const model::Model& model)
    : term_(&*std::ranges::max_element(model.terms, {}, &model::Term::weight)) {
  const std::string& target = model.schema.target;
  const std::vector<double>& errors = model.intervals.sizes;
  if (!model.schema.classes.empty()) {
    throw InputError("experiments are proposed for a numeric target, and '{}' has classes", target);
  }
  if (errors.empty()) throw InputError("the model of '{}' has no held-out errors to tell how unsure it is", target);

  constexpr Eigen::Index most_points = 1000;
  const Eigen::Index count = std::min(term_->centres.rows(), most_points);
  points_ = term_->centres(data::subsample(term_->centres.rows(), count, 0), Eigen::indexing::all);
  Matrix system = kernel_between(*term_, points_, points_);
  system.diagonal().array() += std::max(1 / term_->gamma, 1e-10 * system.diagonal().mean());
  const Eigen::LLT<Matrix> cholesky(system);
  if (cholesky.info() != Eigen::Success) {
    throw InputError("the kernel of '{}' is no covariance, so it cannot tell how unsure the model is", target);
  }
  factor_ = cholesky.matrixL();
  // The variance of a row that is left out is the reciprocal of its entry on the inverse's diagonal.
  const Matrix inverse = cholesky.matrixL().solve(Matrix::Identity(count, count));
  const double variance = inverse.colwise().squaredNorm().cwiseInverse().mean();
  scale_ = std::sqrt(Vector::Map(errors.data(), std::ssize(errors)).array().square().mean() / variance);
}

Vector Posterior::next_row(const Matrix& point) const {
  const Vector known = factor_.triangularView<Eigen::Lower>().solve(Vector(kernel_between(*term_, points_, point)));
  const double prior = kernel_between(*term_, point, point).value();
  Vector row(known.size() + 1);
  row << known, std::sqrt(std::max(prior - known.squaredNorm(), 1e-14 * (1 + prior)));
  return row;
}

double Posterior::deviation(const Matrix& x) const {
  return scale_ * next_row(term_->inputs(x))[points_.rows()];
}

void Posterior::believe(const Matrix& x) {
  const Matrix point = term_->inputs(x);
  const Vector row = next_row(point);
  factor_.conservativeResizeLike(Matrix::Zero(row.size(), row.size()));
  factor_.bottomRows(1) = row.transpose();
  points_.conservativeResize(row.size(), Eigen::NoChange);
  points_.bottomRows(1) = point;
}

double log_expected_improvement(double mean_gain, double deviation) {
  deviation = std::max(deviation, 1e-12 * std::abs(mean_gain) + 1e-300);
  const double z = mean_gain / deviation;
  const double log_density = -z * z / 2 - std::log(2 * std::numbers::pi) / 2;
  constexpr double tail = -20;
  if (z < tail) return std::log(deviation) + log_density - std::log(z * z + 3);
  return std::log(deviation) + std::log(std::exp(log_density) + z * std::erfc(-z / std::numbers::sqrt2) / 2);
}

}  // namespace flockfit::experiments
