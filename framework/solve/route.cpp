#include "solve/route.hpp"

#include "solve/costs.hpp"

namespace flockfit::solve {

Route choose_route(const BoundKernel& kernel, const System& system, Need need) {
  if (need == Need::model && !system.has_room) return Route::nystrom;
  if (need == Need::gradient || system.has_row_weights) return Route::dual;
  // The primal holds its features up to three times, and for a model must need no more memory than the dual.
  if (kernel.prefers_primal(need == Need::model ? system.rows / 3 : system.rows, system.columns)) return Route::primal;
  const bool iterates = need == Need::predictions && system.has_room && system.rows >= cost::fewest_iterative_rows;
  return iterates ? Route::iterative : Route::dual;
}

}  // namespace flockfit::solve
