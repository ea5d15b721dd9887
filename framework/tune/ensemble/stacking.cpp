#include "tune/ensemble/stacking.hpp"

#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "tune/policy.hpp"

namespace flockfit::tune {
namespace {

/// Minimizes w' G w over the simplex, by moving weight from the member whose slope is highest to the one whose is
/// lowest.
Vector best_mixture(const Matrix& gram) {
  Eigen::Index gaining = 0;
  gram.diagonal().minCoeff(&gaining);
  Vector weights = Vector::Unit(gram.rows(), gaining);
  for (int step = 0; step < 200; ++step) {
    const Vector slopes = gram * weights;
    Eigen::Index losing = 0;
    slopes.minCoeff(&gaining);
    (weights.array() > 0).select(slopes, -HUGE_VAL).maxCoeff(&losing);
    const double curvature = gram(losing, losing) - 2 * gram(losing, gaining) + gram(gaining, gaining);
    const double moved = std::min(weights[losing], (slopes[losing] - slopes[gaining]) / curvature);
    if (!(curvature > 0 && slopes[losing] - slopes[gaining] > 1e-6 * weights.dot(slopes))) break;
    weights[losing] -= moved;
    weights[gaining] += moved;
  }
  return weights;
}

}  // namespace

Stack stack(const std::vector<Matrix>& residuals, const Vector& row_weights, std::uint64_t seed) {
  const auto members = std::ssize(residuals);
  const Eigen::Index rows = residuals.front().rows();
  if (members == 1 || rows == 0) return {Vector::Unit(members, 0), residuals.front()};
  // Each column is one row's part of the Gram matrix.
  Matrix products(members * members, rows);
  for (Eigen::Index k = 0; k < products.rows(); ++k) {
    products.row(k) = residuals[k / members].cwiseProduct(residuals[k % members]).rowwise().sum().transpose();
  }
  if (row_weights.size() > 0) products *= row_weights.asDiagonal();

  Random random(seed, "stacking");
  Vector weights = Vector::Zero(members);
  // The tiny start gives equal weights to a row that every sample drew.
  Matrix out_of_bag = Matrix::Constant(rows, members, 1e-9);
  for (std::size_t sample = 0; sample < policy::bootstrap_samples; ++sample) {
    Vector draws = Vector::Zero(rows);
    for (Eigen::Index k = 0; k < rows; ++k) ++draws[random.below(rows)];
    const Vector mixture = best_mixture(Vector(products * draws).reshaped(members, members));
    weights += mixture / policy::bootstrap_samples;
    for (Eigen::Index row = 0; row < rows; ++row) {
      if (draws[row] == 0) out_of_bag.row(row) += mixture.transpose();
    }
  }

  const double least = std::min(policy::least_member_weight, weights.maxCoeff());
  Stack result{(weights.array() < least).select(0, weights), Matrix::Zero(rows, residuals.front().cols())};
  result.weights /= result.weights.sum();
  for (Eigen::Index member = 0; member < members; ++member) {
    if (result.weights[member] == 0) out_of_bag.col(member).setZero();
  }
  const Eigen::ArrayXd totals = out_of_bag.rowwise().sum();
  for (Eigen::Index member = 0; member < members; ++member) {
    result.residuals.array() += residuals[member].array().colwise() * (out_of_bag.col(member).array() / totals);
  }
  return result;
}

}  // namespace flockfit::tune
