#include "solve/route.hpp"

#include "solve/costs.hpp"

namespace flockfit::solve {

Route choose_route(const BoundKernel& kernel, std::size_t rows, std::size_t columns, Need need, bool has_room) {
  if (need == Need::gradient) return Route::dual;
  if (need == Need::model && !has_room) return Route::nystrom;
  // The primal holds its features up to three times, and for a model must need no more memory than the dual.
  if (kernel.prefers_primal(need == Need::model ? rows / 3 : rows, columns)) return Route::primal;
  return need == Need::predictions && has_room && rows >= cost::fewest_iterative_rows ? Route::iterative : Route::dual;
}

}  // namespace flockfit::solve
