#include "numerics/fixed_point.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "numerics/tile.hpp"

namespace flockfit::numerics {
namespace {

constexpr float largest = std::numeric_limits<std::int16_t>::max();

/// Each lane holds two signed 16-bit numbers, or a signed sum of their products.
using Pairs = Vector<std::uint32_t>;

/// sums += the products of the low halves and of the high halves. `fused` needs AVX-512 VNNI, and gives the same bits.
template <bool fused>
FLOCKFIT_INLINE inline void add_products([[maybe_unused]] Pairs& sums, [[maybe_unused]] Pairs a,
                                         [[maybe_unused]] Pairs b) {
#if defined(__AVX512BW__)
  if constexpr (fused) {
    // No instruction level includes it, so the compiler does not offer it.
    asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
  } else {
    sums += Pairs(_mm512_madd_epi16(__m512i(a), __m512i(b)));
  }
#elif defined(__AVX2__)
  sums += Pairs(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__SSE2__)
  sums += Pairs(_mm_madd_epi16(__m128i(a), __m128i(b)));
#endif
}

bool has_fused_products() {
#ifdef __AVX512BW__
  return __builtin_cpu_supports("avx512vnni");
#else
  return false;
#endif
}

/// The pairs of columns in the panels before this one.
std::size_t pairs_before(std::size_t index) {
  return index * (index + 1) / 2 * (panel_height / 2);
}

/// Some rows of the copy: their pairs from one column on, and their units.
struct Operand {
  const std::uint32_t* pairs;
  const float* units;

  [[nodiscard]] Operand from_row(std::size_t row) const { return {pairs + row, units + row}; }
};

/// tile -= A B', over `depth` pairs of columns.
template <bool fused, std::size_t Vectors>
void subtract_product(float* tile, Operand a, Operand b, std::size_t depth) {
  Pairs sums[strip_width][Vectors];
  for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE { sums[j][v] = Pairs{}; });
  for (; depth > 0; --depth, a.pairs += panel_height, b.pairs += panel_height) {
    __builtin_prefetch(b.pairs + 16 * panel_height);
    for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE {
      add_products<fused>(sums[j][v], load(a.pairs + v * lanes<float>), Pairs{} + b.pairs[j]);
    });
  }
  for_each_in_tile<Vectors>([&](std::size_t j, std::size_t v) FLOCKFIT_INLINE {
    float* const entries = tile + j * panel_height + v * lanes<float>;
    const auto sum = __builtin_convertvector(std::bit_cast<Vector<std::int32_t>>(sums[j][v]), Vector<float>);
    store(entries, load(entries) - sum * load(a.units + v * lanes<float>) * b.units[j]);
  });
}

}  // namespace

FixedPointCopy::FixedPointCopy(Panels<float>& factor, std::size_t first_column, Panels<std::uint32_t>& pairs)
    : factor_(factor),
      first_column_(first_column),
      pairs_(pairs),
      units_(round_up(factor.rows(), panel_height), 1),
      squares_(factor.rows()) {
  const std::size_t panels = factor.panel_count();
  pairs.reshape(Shape::full, panel_height, pairs_before(panels));
  // Products run past the last row, and must find zeros there.
  std::fill(panel_pairs(panels - 1), panel_pairs(panels), 0);
}

std::uint32_t* FixedPointCopy::panel_pairs(std::size_t index) {
  return pairs_.panel(0) + pairs_before(index) * panel_height;
}

// The squares of the rest of a row add up to what its first columns leave of its diagonal entry. So for a positive
// definite matrix, each of those entries fits in 16 bits, and each sum of their products in 32.
void FixedPointCopy::choose_units(std::size_t index) {
  constexpr float longest_row = 32000;
  constexpr float rounding_margin = 1e-5F;
  const float* const panel = factor_.panel(index);
  for (std::size_t row = 0; row < factor_.height(index); row += lanes<float>) {
    Vector<float> taken = {};
    for (std::size_t column = first_column_; column < panel_height; ++column) {
      const Vector<float> entries = load(panel + column * panel_height + row);
      taken += entries * entries;
    }
    for (std::size_t lane = 0; lane < std::min(lanes<float>, factor_.height(index) - row); ++lane) {
      const std::size_t i = index * panel_height + row + lane;
      units_[i] = std::sqrt(factor_(i, i) * (1 + rounding_margin) - taken[lane]) / longest_row;
    }
  }
}

void FixedPointCopy::subtract_earlier_blocks(std::size_t index, std::size_t block) {
  if (block == 0) return;
  if (block == 1) choose_units(index);
  const Extent extent{factor_.height(index), factor_.height(block), index == block};
  float* const rows = factor_.panel(index);
  accumulate_block<Sign::minus>(rows + block * panel_height * panel_height, extent, rows, factor_.panel(block),
                                first_column_, panel_height);
  const bool fused = has_fused_products();
  const std::size_t end = block * panel_height / 2;
  for (std::size_t from = panel_height / 2; from < end; from += product_depth) {
    const Operand a{panel_pairs(index) + from * panel_height, &units_[index * panel_height]};
    const Operand b{panel_pairs(block) + from * panel_height, &units_[block * panel_height]};
    for (std::size_t strip = 0; strip < extent.columns; strip += strip_width) {
      float* const column = rows + (block * panel_height + strip) * panel_height;
      for_each_run<float>(extent.first_row<float>(strip), extent.rows, [&](auto vectors, std::size_t row) {
        const auto subtract = fused ? subtract_product<true, vectors> : subtract_product<false, vectors>;
        subtract(column + row, a.from_row(row), b.from_row(strip), std::min(product_depth, end - from));
      });
    }
  }
}

bool FixedPointCopy::round_block(std::size_t index, std::size_t block) {
  if (block == 0) return true;
  // Adding this rounds a float to a whole number, and leaves that number in the lowest bits.
  constexpr float rounder = 0x1.8p23F;
  const std::size_t start = block * panel_height;
  for (std::size_t row = 0; row < factor_.height(index); row += lanes<float>) {
    const Vector<float> units = load(&units_[index * panel_height + row]);
    const Vector<float> scales = 1 / units;
    float* const entries = factor_.panel(index) + row;
    std::uint32_t* const pairs = panel_pairs(index) + row;
    Vector<float> squares = {};
    const auto round = [&](std::size_t column) FLOCKFIT_INLINE {
      const Vector<float> rounded = load(entries + column * panel_height) * scales + rounder;
      const Vector<float> whole = rounded - rounder;
      squares += whole * whole;
      store(entries + column * panel_height, whole * units);
      return std::bit_cast<Pairs>(rounded) & 0xffffU;
    };
    for (std::size_t column = start; column < start + panel_height; column += 2) {
      store(pairs + column / 2 * panel_height, round(column) | round(column + 1) << 16U);
    }
    for (std::size_t lane = 0; lane < std::min(lanes<float>, factor_.height(index) - row); ++lane) {
      float& total = squares_[index * panel_height + row + lane];
      total += squares[lane];
      if (!(total < largest * largest)) return false;
    }
  }
  return true;
}

}  // namespace flockfit::numerics
