#pragma once

#include <cstddef>

#include "solve/bound_kernel.hpp"

namespace flockfit::solve {

/// Each has a Solver of that name.
enum class Route { dual, primal, iterative, nystrom };

/// What the caller needs from a fit: only its predictions, a DirectSolver's closed forms, a gradient, or a model to
/// keep. A fit with weights on its rows needs what a gradient does.
enum class Need { predictions, closed_forms, gradient, model };

/// The quickest route for a table of this size. `has_room` says whether the limits on memory and rows allow iteration
/// (for predictions) or an exact solve (for a model). Where the iterative route fails, the dual is next.
[[nodiscard]] Route choose_route(const BoundKernel& kernel, std::size_t rows, std::size_t columns, Need need,
                                 bool has_room = true);

}  // namespace flockfit::solve
