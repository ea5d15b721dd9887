// Rounds the FLOCKFIT_INTEGER coordinates of problems and functions. Encodings do their own rounding.
#pragma once

#include <span>

#include "search/objective.hpp"

namespace flockfit::search {

/// Narrows the bounds of integer coordinates to whole numbers. Throws InputError if there is none between them.
[[nodiscard]] Box with_whole_bounds(Box box);

/// Moves each integer coordinate of these concatenated points to the nearest whole number in the box.
void round_integers(const Box& box, std::span<double> points);

}  // namespace flockfit::search
