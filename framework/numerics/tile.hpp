// The inner loop of every O(n^3) operation. A block is 48 columns of a panel, a strip is 4 or 8 columns of a block,
// and a tile is as many rows of a strip as the registers hold.
#pragma once

#include <algorithm>

#include "numerics/panels.hpp"
#include "numerics/simd.hpp"

namespace flockfit::numerics {

inline constexpr std::size_t strip_width = vector_registers / 4;

/// Products run over this many columns at a time, so that both operands stay in the second-level cache.
inline constexpr std::size_t product_depth = 240;

enum class Sign { plus, minus };

/// Calls work(column, vector) for a whole tile, unrolled so that the tile can stay in registers.
template <std::size_t Vectors, class Work>
FLOCKFIT_INLINE inline void for_each_in_tile(const Work& work) {
#pragma GCC unroll 8
  for (std::size_t j = 0; j < strip_width; ++j) {
#pragma GCC unroll 3
    for (std::size_t v = 0; v < Vectors; ++v) work(j, v);
  }
}

template <class Real, std::size_t Vectors>
class Tile {
 public:
  FLOCKFIT_INLINE explicit Tile(const Real* entries) {
    for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v)
                                  FLOCKFIT_INLINE { sums_[j][v] = load(entries + offset(j, v)); });
  }

  FLOCKFIT_INLINE void save(Real* entries) {
    for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v)
                                  FLOCKFIT_INLINE { store(entries + offset(j, v), sums_[j][v]); });
  }

  FLOCKFIT_INLINE void save_rounded(float* entries) {
    using Half __attribute__((vector_size(vector_bytes / 2))) = float;
    for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE {
      const Half rounded = __builtin_convertvector(sums_[j][v], Half);
      std::memcpy(entries + offset(j, v), &rounded, sizeof rounded);
    });
  }

  /// Adds or subtracts A B' over `depth` columns. `a` points at the tile's rows and `b` at the strip's.
  template <Sign sign>
  FLOCKFIT_INLINE void accumulate(const Real* a, const Real* b, std::size_t depth) {
    for (; depth > 0; --depth, a += panel_height, b += panel_height) {
      __builtin_prefetch(b + 16 * panel_height);
      for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE {
        const Vector<Real> product = load(a + offset(0, v)) * b[j];
        sums_[j][v] = sign == Sign::plus ? sums_[j][v] + product : sums_[j][v] - product;
      });
    }
  }

  /// Subtracts A B over `depth` rows of B, which lie in one panel. `b` points at the strip's columns in the first.
  FLOCKFIT_INLINE void subtract_untransposed(const Real* a, const Real* b, std::size_t depth) {
    for (; depth > 0; --depth, a += panel_height, ++b) {
      for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v)
                                    FLOCKFIT_INLINE { sums_[j][v] -= load(a + offset(0, v)) * b[j * panel_height]; });
    }
  }

  FLOCKFIT_INLINE void add_squared_differences(const Real* a, const Real* b, std::size_t depth) {
    for (; depth > 0; --depth, a += panel_height, b += panel_height) {
      for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE {
        const Vector<Real> difference = load(a + offset(0, v)) - b[j];
        sums_[j][v] += difference * difference;
      });
    }
  }

  /// Replaces each row x by T^-1 x, where T is the strip's own triangle in a factor.
  FLOCKFIT_INLINE void solve(const Real* triangle) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < strip_width; ++k) {
      const Real* const column = triangle + k * panel_height;
      const Real reciprocal = 1 / column[k];
      for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE {
        if (j == k) sums_[j][v] *= reciprocal;
        if (j > k) sums_[j][v] -= sums_[k][v] * column[j];
      });
    }
  }

  /// Replaces each row x by T'^-1 x.
  FLOCKFIT_INLINE void solve_transposed(const Real* triangle) {
#pragma GCC unroll 8
    for (std::size_t step = 0; step < strip_width; ++step) {
      const std::size_t k = strip_width - 1 - step;
      const Real reciprocal = 1 / triangle[k * panel_height + k];
#pragma GCC unroll 3
      for (std::size_t v = 0; v < Vectors; ++v) {
        const Vector<Real> solved = sums_[k][v] *= reciprocal;
#pragma GCC unroll 8
        for (std::size_t j = 0; j < strip_width; ++j) {
          if (j < k) sums_[j][v] -= solved * triangle[j * panel_height + k];
        }
      }
    }
  }

 private:
  static constexpr std::size_t offset(std::size_t j, std::size_t v) {
    return j * panel_height + v * lanes<Real>;
  }

  Vector<Real> sums_[strip_width][Vectors];
};

/// The part of a block that an operation touches.
struct Extent {
  std::size_t rows;
  std::size_t columns;
  /// A diagonal block of a lower triangle: vectors wholly above the diagonal are skipped.
  bool lower = false;

  template <class Real>
  [[nodiscard]] std::size_t first_row(std::size_t strip) const {
    return lower ? strip / lanes<Real> * lanes<Real> : 0;
  }
};

/// Adds or subtracts columns [from, to) of A B' in one strip of the block `c`. `a` and `b` are panels.
template <Sign sign, class Real>
void accumulate_strip(Real* c, Extent extent, std::size_t strip, const Real* a, const Real* b, std::size_t from,
                      std::size_t to) {
  for_each_run<Real>(extent.first_row<Real>(strip), extent.rows, [&](auto vectors, std::size_t row) {
    Real* const entries = c + strip * panel_height + row;
    Tile<Real, vectors> tile(entries);
    tile.template accumulate<sign>(a + from * panel_height + row, b + from * panel_height + strip, to - from);
    tile.save(entries);
  });
}

/// The same in the whole block.
template <Sign sign, class Real>
void accumulate_block(Real* c, Extent extent, const Real* a, const Real* b, std::size_t from, std::size_t to) {
  for (; from < to; from += product_depth) {
    for (std::size_t strip = 0; strip < extent.columns; strip += strip_width) {
      accumulate_strip<sign>(c, extent, strip, a, b, from, std::min(to, from + product_depth));
    }
  }
}

}  // namespace flockfit::numerics
