// Projected conjugate gradients (Gould, Hribar and Nocedal 2001): every step keeps the sum of alpha at zero, and the
// bias takes the residual's constant part. So one run does the work of the usual two right-hand sides.
#include "model/iterative/conjugate_gradients.hpp"

#include "numerics/products.hpp"

namespace flockfit::model {

std::optional<Solution> iterate_to_solution(const numerics::Panels<double>& system, double gamma, const Vector& y,
                                            const Preconditioner& precondition, std::size_t most_steps) {
  // Stopping at a residual r gives the exact model of the targets y - r. So r must vanish beside the training errors,
  // alpha / gamma, and then it also vanishes beside the validation errors, which are larger.
  constexpr double tolerance = 5e-7;
  const auto dot = [](const Vector& a, const Vector& b) { return numerics::dot(span_of(a), span_of(b)); };
  Vector ones = Vector::Ones(y.size());
  precondition(ones);
  ones /= ones.sum();

  Solution solution{Vector::Zero(y.size()), y.mean()};
  Vector residual = y.array() - solution.bias;
  Vector direction = Vector::Zero(y.size());
  Vector work(y.size());
  double previous = 1;
  for (std::size_t step = 0;; ++step) {
    const double constant = dot(ones, residual);
    solution.bias += constant;
    residual.array() -= constant;
    const double size = std::sqrt(dot(residual, residual));
    if (size <= tolerance * std::sqrt(dot(solution.alpha, solution.alpha)) / gamma) return solution;
    if (step == most_steps) return std::nullopt;

    // At unit length, a residual neither overflows nor underflows in float.
    work = residual * (1 / size);
    precondition(work);
    work = size * (work - work.sum() * ones);
    const double current = dot(residual, work);
    direction = work + (current / previous) * direction;
    previous = current;
    numerics::multiply_symmetric(system, span_of(direction), span_of(work));
    const double length = current / dot(direction, work);
    if (!std::isfinite(length) || length <= 0) return std::nullopt;
    numerics::add_scaled(span_of(solution.alpha), length, span_of(direction));
    numerics::add_scaled(span_of(residual), -length, span_of(work));
  }
}

}  // namespace flockfit::model
