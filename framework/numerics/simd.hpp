// The processor's vectors, for code inside the library.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

// For lambdas and functions whose variables must stay in the caller's registers.
#define FLOCKFIT_INLINE __attribute__((always_inline))

namespace flockfit::numerics {

#if defined(__AVX512F__)
inline constexpr std::size_t vector_bytes = 64;
inline constexpr std::size_t vector_registers = 32;
#elif defined(__AVX__)
inline constexpr std::size_t vector_bytes = 32;
inline constexpr std::size_t vector_registers = 16;
#else
inline constexpr std::size_t vector_bytes = 16;
inline constexpr std::size_t vector_registers = 16;
#endif

template <class Real>
struct VectorOf {
  using Type __attribute__((vector_size(vector_bytes))) = Real;
};
template <class Real>
using Vector = typename VectorOf<Real>::Type;

template <class Real>
inline constexpr std::size_t lanes = vector_bytes / sizeof(Real);

template <class Real>
FLOCKFIT_INLINE inline Vector<Real> load(const Real* from) {
  Vector<Real> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

/// A vector of Real, from as many entries of a type that may be narrower.
template <class Real, class Stored>
FLOCKFIT_INLINE inline Vector<Real> load_as(const Stored* from) {
  const auto widened = [from]<std::size_t... Lane>(std::index_sequence<Lane...>) FLOCKFIT_INLINE {
    return Vector<Real>{from[Lane]...};
  };
  if constexpr (std::is_same_v<Real, Stored>) return load(from);
  return widened(std::make_index_sequence<lanes<Real>>());
}

template <class Real>
FLOCKFIT_INLINE inline void store(Real* to, Vector<Real> vector) {
  std::memcpy(to, &vector, sizeof vector);
}

/// A condition that holds in the first `count` lanes.
template <class Real>
FLOCKFIT_INLINE inline auto lanes_before(std::size_t count) {
  const auto numbers = []<std::size_t... Lane>(std::index_sequence<Lane...>) {
    return Vector<Real>{Lane...};
  };
  return numbers(std::make_index_sequence<lanes<Real>>()) < static_cast<Real>(static_cast<int>(count));
}

template <class Real>
FLOCKFIT_INLINE inline Real sum_of_lanes(Vector<Real> vector) {
  Real sum = 0;
  for (std::size_t lane = 0; lane < lanes<Real>; ++lane) sum += vector[lane];
  return sum;
}

/// The sums of neighbouring lanes: those of `low`, then those of `high`.
template <class V, std::size_t... Lane>
FLOCKFIT_INLINE inline V add_neighbours(V low, V high, std::index_sequence<Lane...>) {
  return __builtin_shufflevector(low, high, (2 * Lane)...) + __builtin_shufflevector(low, high, (2 * Lane + 1)...);
}

/// Lane i is the sum of the lanes of make(i). It costs one addition for each vector, however wide.
template <class Real, std::size_t Count = lanes<Real>, class Make>
FLOCKFIT_INLINE inline Vector<Real> sums_of_lanes(const Make& make, std::size_t first = 0) {
  if constexpr (Count == 1) {
    return make(first);
  } else {
    const Vector<Real> low = sums_of_lanes<Real, Count / 2>(make, first);
    const Vector<Real> high = sums_of_lanes<Real, Count / 2>(make, first + Count / 2);
    return add_neighbours(low, high, std::make_index_sequence<lanes<Real>>());
  }
}

/// Covers rows [first, end) with runs of up to three vectors, calling work(vectors, row) with the number of vectors as
/// a type. `first` is a multiple of the vector's length; the last run may pass `end`, into the padding.
template <class Real, class Work>
FLOCKFIT_INLINE inline void for_each_run(std::size_t first, std::size_t end, const Work& work) {
  for (std::size_t row = first; row < end; row += 3 * lanes<Real>) {
    if (end - row > 2 * lanes<Real>) {
      work(std::integral_constant<std::size_t, 3>(), row);
    } else if (end - row > lanes<Real>) {
      work(std::integral_constant<std::size_t, 2>(), row);
    } else {
      work(std::integral_constant<std::size_t, 1>(), row);
    }
  }
}

}  // namespace flockfit::numerics
