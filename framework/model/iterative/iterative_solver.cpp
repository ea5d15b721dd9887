#include "model/iterative/iterative_solver.hpp"

#include "model/iterative/costs.hpp"
#include "numerics/cholesky.hpp"

namespace flockfit::model {

std::optional<Solution> IterativeSolver::solve(const KernelMatrix& matrix, double gamma, const Vector& y,
                                               const Sketch& sketch, std::optional<std::size_t> held,
                                               numerics::Panels<double>& system) {
  const auto rows = static_cast<double>(y.size());
  const double direct = cost::factorization(rows);
  const bool single_pays = sketch.single_precision_cost() < direct;
  if (sketch.is_too_stiff() || (sketch.rank() == 0 && !sketch.is_nearly_diagonal() && !single_pays)) return {};
  matrix.store_system(Vector::Constant(y.size(), 1 / gamma), system);
  for (std::size_t index = 0; index < system.panel_count(); ++index) system.clear_above_diagonal(index);

  // A route is given up when it has cost about as much as the next one will.
  const auto attempt = [&](double budget, const Preconditioner& precondition) {
    return iterate_to_solution(system, gamma, y, precondition, static_cast<std::size_t>(budget / cost::step(rows)));
  };
  std::optional<Solution> solution;
  if (sketch.rank() > 0 && sketch.factorize_core(held, core_)) {
    solution = attempt(direct, [&](Vector& r) { sketch.precondition(held, core_, r); });
  } else if (sketch.is_nearly_diagonal()) {
    solution = attempt(direct / 3, [](Vector&) {});
  }
  if (solution || !single_pays) return solution;
  numerics::round_to_float(system, rounded_);
  if (!numerics::factorize(rounded_, loop_for(y.size()))) return {};
  return attempt(direct / 2, [&](Vector& r) { numerics::solve(rounded_, span_of(r)); });
}

}  // namespace flockfit::model
