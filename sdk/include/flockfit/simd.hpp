// Vectors of doubles, as wide as the instruction set being compiled for allows. They take + - * /, comparisons and
// ?:, with each other and with plain numbers.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#ifdef __AVX__
#include <immintrin.h>
#endif

namespace flockfit::sdk::simd {

#if defined(__AVX512F__)
inline constexpr std::size_t lanes = 8;
#elif defined(__AVX__)
inline constexpr std::size_t lanes = 4;
#else
inline constexpr std::size_t lanes = 2;
#endif

using Pack = double __attribute__((vector_size(lanes * sizeof(double))));
using Bits = std::uint64_t __attribute__((vector_size(lanes * sizeof(double))));

inline Pack all(double value) {
  return value - Pack{};
}

/// The first `count` values, and zeros after them. No address need be aligned.
inline Pack load(const double* values, std::size_t count = lanes) {
  Pack pack{};
  if (count >= lanes) [[likely]] {
    std::memcpy(&pack, values, sizeof pack);
    return pack;
  }
#ifdef __AVX512F__
  return _mm512_maskz_loadu_pd((1U << count) - 1, values);
#else
  for (std::size_t lane = 0; lane < lanes; ++lane) pack[lane] = lane < count ? values[lane] : 0;
  return pack;
#endif
}

/// Writes the first `count` lanes.
inline void store(double* values, Pack pack, std::size_t count = lanes) {
  if (count >= lanes) [[likely]] {
    std::memcpy(values, &pack, sizeof pack);
    return;
  }
#ifdef __AVX512F__
  _mm512_mask_storeu_pd(values, (1U << count) - 1, pack);
#else
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    if (lane < count) values[lane] = pack[lane];
  }
#endif
}

inline double sum(Pack pack) {
  double total = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) total += pack[lane];
  return total;
}

inline Pack abs(Pack x) {
  return std::bit_cast<Pack>(std::bit_cast<Bits>(x) & (~std::uint64_t{0} >> 1));
}

inline Pack sqrt(Pack x) {
#if defined(__AVX512F__)
  return _mm512_maskz_sqrt_pd(0xff, x);
#elif defined(__AVX__)
  return _mm256_sqrt_pd(x);
#else
  return Pack{std::sqrt(x[0]), std::sqrt(x[1])};
#endif
}

/// NaN stays NaN.
inline Pack at_most(Pack x, double limit) {
#ifdef __AVX512F__
  return _mm512_maskz_min_pd(0xff, all(limit), x);
#else
  return x > limit ? all(limit) : x;
#endif
}

inline Pack at_least(Pack x, double limit) {
#ifdef __AVX512F__
  return _mm512_maskz_max_pd(0xff, all(limit), x);
#else
  return x < limit ? all(limit) : x;
#endif
}

/// By Horner's rule, from the coefficient of the highest power down.
template <class... Rest>
Pack polynomial(Pack x, double highest, Rest... rest) {
  Pack value = all(highest);
  ((value = value * x + rest), ...);
  return value;
}

/// exp(factor * x), which is quicker than multiplying first. Apart from any rounding of that product, it is within two
/// units in the last place for results from 1e-307 to 1e307. Smaller ones may become 0.
inline Pack exp(Pack x, double factor = 1) {
  constexpr double log2_e = 1.4426950408889634;
#ifdef __AVX512F__
  // The result is 2^k 2^r, with r near zero. k is a multiple of 1/16, and its fraction picks a power of two from a
  // table that fits in two registers.
  constexpr double rounder = 0x1.8p48;
  constexpr Pack first_powers{1.0,
                              1.0442737824274138,
                              1.0905077326652577,
                              1.1387886347566916,
                              1.189207115002721,
                              1.241857812073484,
                              1.2968395546510096,
                              1.3542555469368927};
  constexpr Pack last_powers{1.4142135623730951, 1.4768261459394993, 1.5422108254079407, 1.6104903319492543,
                             1.681792830507429,  1.7562521603732995, 1.8340080864093424, 1.9152065613971474};
  // The slope factor * log2(e) is held in two parts, so that r keeps all of its digits.
  constexpr double rest_of_log2_e = 2.0355273740931033e-17;
  const double slope = factor * log2_e;
  const double rest_of_slope = std::fma(factor, log2_e, -slope) + factor * rest_of_log2_e;
  const Pack rounded = _mm512_fmadd_pd(x, all(slope), all(rounder));
  const Pack k = rounded - rounder;
  const Pack rest = _mm512_fmadd_pd(x, all(rest_of_slope), _mm512_fmsub_pd(x, all(slope), k));
  // Where x is huge or infinite, k alone decides the result, provided that r is small.
  constexpr int nearer_to_zero = 0b0010;
  const Pack r = _mm512_range_pd(rest, all(1), nearer_to_zero);
  const Pack power = _mm512_permutex2var_pd(first_powers, _mm512_castpd_si512(rounded), last_powers);
  // Fitted to (2^r - 1) / r at Chebyshev points of |r| <= 1/32.
  const Pack growth = r * polynomial(r, 0.00015403723980749256, 0.0013333781576784268, 0.009618129106919537,
                                     0.0555041086566393, 0.24022650695910075, 0.6931471805599457);
  return _mm512_maskz_scalef_pd(0xff, power * growth + power, k);
#else
  // exp(x) = 2^k exp(r), with r = x - k ln 2 near zero. Two parts of ln 2 keep the product with k exact.
  constexpr double ln2_high = 0x1.62e42feep-1;
  constexpr double ln2_low = 0x1.a39ef35793c76p-33;
  x *= factor;
  // Rounding leaves k + 1023, the exponent field of 2^k, in the lowest bits.
  constexpr double rounder = 0x1.8p52 + 1023;
  const Pack rounded = x * log2_e + rounder;
  const Pack k = rounded - rounder;
  const Pack r = x - k * ln2_high - k * ln2_low;
  const Pack power = std::bit_cast<Pack>(std::bit_cast<Bits>(rounded) << 52);
  // Fitted to exp(r) at Chebyshev points of |r| <= ln 2 / 2.
  const Pack value =
      power * polynomial(r, 2.5110037605963777e-08, 2.763263963904103e-07, 2.755724091857897e-06,
                         2.4801485482328494e-05, 0.00019841269890047113, 0.0013888888952314775, 0.008333333333319601,
                         0.0416666666664881, 0.1666666666666668, 0.5000000000000019, 1.0, 1.0);
  return x < -708 ? Pack{} : x > 709 ? all(std::numeric_limits<double>::infinity()) : value;
#endif
}

/// to[i] = function(from[i]), a pack at a time. The arrays may be the same.
template <class Function>
[[gnu::flatten]] void transform(const double* from, std::size_t count, double* to, Function function) {
  // With several packs in hand, the processor works on one while it waits for another's result.
  constexpr std::size_t packs = 6;
  constexpr std::size_t ahead = 768;
  std::size_t i = 0;
  for (; i + packs * lanes <= count; i += packs * lanes) {
    Pack values[packs];
#pragma GCC unroll 6
    for (std::size_t k = 0; k < packs; ++k) {
      __builtin_prefetch(from + std::min(count - 1, i + k * lanes + ahead));
      values[k] = function(load(from + i + k * lanes));
    }
#pragma GCC unroll 6
    for (std::size_t k = 0; k < packs; ++k) store(to + i + k * lanes, values[k]);
  }
  for (; i < count; i += lanes) store(to + i, function(load(from + i, count - i)), count - i);
}

}  // namespace flockfit::sdk::simd
