#pragma once

#include <cstddef>

#include "solve/bound_kernel.hpp"

namespace flockfit::solve {

/// Each has a Solver of that name.
enum class Route { dual, primal, iterative, nystrom };

/// What the caller needs from a fit: only its predictions, a DirectSolver's closed forms, a gradient, or a model to
/// keep.
enum class Need { predictions, closed_forms, gradient, model };

struct System {
  std::size_t rows;
  std::size_t columns;
  bool has_row_weights;
  /// Whether the limits on memory and rows allow the first choice: iteration for predictions, and an exact solve for a
  /// model.
  bool has_room;
};

/// The quickest route that meets the need. Where the iterative route fails, the dual is next.
[[nodiscard]] Route choose_route(const BoundKernel& kernel, const System& system, Need need);

}  // namespace flockfit::solve
