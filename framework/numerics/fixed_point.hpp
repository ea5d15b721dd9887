// x86 processors multiply 16-bit integers about twice as fast as floats. That is enough precision to precondition a
// system that is not stiff, if each block of the factor is rounded before the next is computed from it.
#pragma once

#include <cstdint>
#include <vector>

#include "numerics/panels.hpp"

namespace flockfit::numerics {

#ifdef __SSE2__
inline constexpr bool has_integer_products = true;
#else
inline constexpr bool has_integer_products = false;
#endif

/// A copy in fixed point of a Cholesky factor that is being computed. Its first block of columns holds the largest
/// entries, and stays in float, as the diagonal blocks do.
class FixedPointCopy {
 public:
  /// Both must outlive it. The factor's columns before `first_column` have been eliminated already. `pairs` is
  /// the memory for the copy.
  FixedPointCopy(Panels<float>& factor, std::size_t first_column, Panels<std::uint32_t>& pairs);

  /// Subtracts from a block what the finished blocks before it contribute.
  void subtract_earlier_blocks(std::size_t index, std::size_t block);

  /// Rounds a finished block to its rows' units, and copies it. False if a row has outgrown 16 bits, which shows that
  /// the matrix is indefinite or not finite.
  [[nodiscard]] bool round_block(std::size_t index, std::size_t block);

 private:
  void choose_units(std::size_t index);

  /// The copy of a panel. Its column k holds the factor's columns 2k and 2k + 1.
  [[nodiscard]] std::uint32_t* panel_pairs(std::size_t index);

  Panels<float>& factor_;
  std::size_t first_column_;
  Panels<std::uint32_t>& pairs_;
  std::vector<float> units_;
  /// For each row, the sum of the squares of its whole numbers so far.
  std::vector<float> squares_;
};

}  // namespace flockfit::numerics
