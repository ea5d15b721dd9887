#include "solve/iterative_solver.hpp"

#include <cmath>

#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"
#include "solve/costs.hpp"

namespace flockfit::solve {

void IterativeSolver::share(const NystromPreconditioner* shared, std::size_t fold) {
  shared_ = shared;
  fold_ = shared == nullptr ? 0 : fold;
}

bool IterativeSolver::fit(const KernelOperator& matrix, double gamma, const Matrix& y) {
  if (shared_ == nullptr) own_.build(matrix, gamma, {.sizes = {matrix.rows.count}});
  const NystromPreconditioner& nystrom = shared_ == nullptr ? own_ : *shared_;
  const Conditioning& conditioning = nystrom.conditioning();
  const auto rows = static_cast<double>(y.rows());
  const double direct = cost::factorization(rows);
  const bool single_pays = conditioning.single_precision_cost(rows) < direct;
  if (conditioning.is_too_stiff() || (nystrom.rank() == 0 && !conditioning.is_nearly_diagonal && !single_pays))
    return false;
  matrix.store_system(Vector::Constant(y.rows(), 1 / gamma), system_);
  for (std::size_t index = 0; index < system_.panel_count(); ++index) system_.clear_above_diagonal(index);

  // A preconditioner is given up when it has cost about as much as the next choice will.
  const auto attempt = [&](double budget, const Preconditioner& precondition, bool is_factor = false) {
    const double step = static_cast<double>(y.cols()) * cost::step(rows);
    return iterate(gamma, y, precondition, is_factor, static_cast<std::size_t>(budget / step));
  };
  if (nystrom.rank() > 0 && nystrom.factorize(fold_, capacitance_)) {
    if (attempt(direct, [&](Vector& r) { nystrom.apply(fold_, capacitance_, r); })) return true;
  } else if (conditioning.is_nearly_diagonal && attempt(direct / 3, [](Vector&) {})) {
    return true;
  }
  if (!single_pays) return false;
  return rounded_.factorize(system_, conditioning.rounding(rows), loop_for(y.rows())) &&
         attempt(
             direct / 2, [&](Vector& r) { numerics::solve(rounded_.factor(), span_of(r)); }, true);
}

// Projected conjugate gradients (Gould, Hribar and Nocedal 2001): every step keeps the sum of alpha at zero, and the
// bias takes the residual's constant part. So one run does the work of the usual two right-hand sides.
bool IterativeSolver::iterate(double gamma, const Matrix& y, const Preconditioner& precondition, bool is_factor,
                              std::size_t most_steps) {
  // Stopping at a residual r gives the exact model of the targets y - r. So r must vanish beside the training errors,
  // alpha / gamma, and then it also vanishes beside the validation errors, which are larger.
  constexpr double tolerance = 5e-7;
  constexpr double margin = 10;
  const auto dot = [](const Vector& a, const Vector& b) { return numerics::dot(span_of(a), span_of(b)); };
  Vector ones = Vector::Ones(y.rows());
  precondition(ones);
  ones /= ones.sum();
  solution_ = {Matrix::Zero(y.rows(), y.cols()), y.colwise().mean()};
  Vector work(y.rows());
  for (Eigen::Index target = 0; target < y.cols(); ++target) {
    const std::span<double> alpha = span_of(solution_.alpha, target);
    double& bias = solution_.bias[target];
    Vector residual = y.col(target).array() - bias;
    Vector direction = Vector::Zero(y.rows());
    double previous = 1;
    double moved = 0;
    for (std::size_t step = 0;; ++step) {
      const double constant = dot(ones, residual);
      bias += constant;
      residual.array() -= constant;
      const double size = std::sqrt(dot(residual, residual));
      const double negligible = tolerance * std::sqrt(numerics::dot(alpha, alpha)) / gamma;
      if (size <= negligible) break;
      if (step == most_steps) return false;

      // At unit length, a residual neither overflows nor underflows in float.
      work = residual * (1 / size);
      precondition(work);
      work = size * (work - work.sum() * ones);
      // A factor leaves a residual in proportion to the move, here size / moved of it. The next move is at most
      // gamma * size. If the residual that this predicts is far below the tolerance, it need not be computed.
      if (is_factor && margin * size * (gamma * size) < negligible * moved) {
        numerics::add_scaled(alpha, 1, span_of(work));
        break;
      }
      const double current = dot(residual, work);
      direction = work + (current / previous) * direction;
      previous = current;
      numerics::multiply_symmetric(system_, span_of(direction), span_of(work));
      const double length = current / dot(direction, work);
      if (!std::isfinite(length) || length <= 0) return false;
      moved = length * std::sqrt(dot(direction, direction));
      numerics::add_scaled(alpha, length, span_of(direction));
      numerics::add_scaled(span_of(residual), -length, span_of(work));
    }
  }
  return true;
}

}  // namespace flockfit::solve
