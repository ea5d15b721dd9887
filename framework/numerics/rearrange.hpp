// Copies between matrices that change the order of the entries. The caller gives the destination its shape.
#pragma once

#include <span>

#include "numerics/loop.hpp"
#include "numerics/panels.hpp"

namespace flockfit::numerics {

/// to(i, j) = scale * from(rows[i], skipped + j), where `from` is full or upper.
FLOCKFIT_NUMERICS_API void gather_rows(const Panels<double>& from, std::span<const std::size_t> rows, double scale,
                                       Panels<double>& to, std::size_t skipped = 0);

/// to(to_row + j, i) = from(from_row + i, j), for every column i of `to` and j of `from`. Both are full.
FLOCKFIT_NUMERICS_API void transpose(const Panels<double>& from, std::size_t from_row, Panels<double>& to,
                                     std::size_t to_row, Loop loop = in_turn);

/// Rounds every entry to float, and copies the matrix to `rounded`, which takes its shape.
FLOCKFIT_NUMERICS_API void round_to_float(Panels<double>& matrix, Panels<float>& rounded);

/// to(i, j) = from(first + i, first + j), for j <= i < size.
FLOCKFIT_NUMERICS_API void copy_triangle(const Panels<double>& from, std::size_t first, std::size_t size,
                                         Panels<double>& to);

/// Copies `columns` columns of `height` entries between two strides, a vector at a time. So up to `most_doubles` - 1
/// entries past each column's end are read, and as many are overwritten with zeros.
FLOCKFIT_NUMERICS_API void copy_columns(const double* from, std::size_t from_stride, double* to, std::size_t to_stride,
                                        std::size_t height, std::size_t columns);

/// full = A diag(scales), for a symmetric A given as its lower triangle.
FLOCKFIT_NUMERICS_API void unfold_symmetric(const Panels<double>& lower, std::span<const double> scales,
                                            Panels<double>& full, Loop loop = in_turn);

}  // namespace flockfit::numerics
