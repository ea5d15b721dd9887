// Fast loops over every pair of rows from two blocks, for kernels that are a function of a sum over the columns.
#pragma once

#include <algorithm>
#include <array>
#include <flockfit/rows.hpp>
#include <flockfit/simd.hpp>
#include <vector>

namespace flockfit::sdk {

// The terms of those sums. Each is the same with x and z exchanged.

struct Product {
  static simd::Pack term(simd::Pack x, double z) { return x * z; }
};

struct SquaredDifference {
  static constexpr int degree = 2;
  static simd::Pack term(simd::Pack x, double z) { return (x - z) * (x - z); }
};

struct AbsoluteDifference {
  static constexpr int degree = 1;
  static simd::Pack term(simd::Pack x, double z) { return simd::abs(x - z); }
};

/// Two packs of rows from `a` against four rows from `b`: as many sums as stay in registers on every processor.
struct Patch {
  static constexpr std::size_t packs = 2;
  static constexpr std::size_t height = packs * simd::lanes;
  static constexpr std::size_t width = 4;
  static constexpr std::size_t cells = packs * width;
  using Cells = std::array<simd::Pack, cells>;

  /// Strips of `height` rows, a column at a time. Rows past a block's end are zeros.
  const double* a;
  const double* b;
  /// Where it begins in the tile, and how much of the tile lies from there on.
  std::size_t i, j, rows_left, columns_left;

  template <class Term>
  [[nodiscard]] simd::Pack term(std::size_t cell, std::size_t column) const {
    return Term::term(simd::load(a + column * height + cell % packs * simd::lanes), b[column * height + cell / packs]);
  }

  template <class Term>
  [[nodiscard]] Cells sums(std::size_t columns) const {
    // Zeroed one by one, the sums stay in registers; `totals{}` would clear them in memory.
    Cells totals;
#pragma GCC unroll 8
    for (std::size_t cell = 0; cell < cells; ++cell) totals[cell] = simd::Pack{};
    for (std::size_t column = 0; column < columns; ++column) {
#pragma GCC unroll 8
      for (std::size_t cell = 0; cell < cells; ++cell) totals[cell] += term<Term>(cell, column);
    }
    return totals;
  }

  /// Zero outside the tile.
  [[nodiscard]] simd::Pack read(Weights weights, std::size_t cell) const {
    return inside(cell) ? simd::load(&weights(i + down(cell), j + cell / packs), rows_left - down(cell)) : simd::Pack{};
  }

  void write(Tile tile, std::size_t cell, simd::Pack entries) const {
    if (inside(cell)) simd::store(&tile(i + down(cell), j + cell / packs), entries, rows_left - down(cell));
  }

 private:
  static std::size_t down(std::size_t cell) {
    return cell % packs * simd::lanes;
  }
  [[nodiscard]] bool inside(std::size_t cell) const {
    return down(cell) < rows_left && cell / packs < columns_left;
  }
};

/// Copies the rows from `first` on into a strip, with each column times its scale, if there are scales.
inline void copy_strip(const Rows& rows, std::size_t first, const double* scales, double* strip) {
  const std::size_t left = rows.count - first;
  for (std::size_t column = 0; column < rows.columns; ++column) {
    const double scale = scales != nullptr ? scales[column] : 1;
    for (std::size_t down = 0; down < Patch::height; down += simd::lanes) {
      const simd::Pack pack = down < left ? simd::load(rows.column(column) + first + down, left - down) : simd::Pack{};
      simd::store(strip + column * Patch::height + down, pack * scale);
    }
  }
}

/// Calls visit(patch) for patches that cover the tile of `a` and `b`.
template <class Visit>
[[gnu::flatten]] void for_each_patch(const Rows& a, const Rows& b, const double* scales, Visit visit) {
  const std::size_t strip_size = a.columns * Patch::height;
  const std::size_t strips = (a.count + Patch::height - 1) / Patch::height + 1;
  std::vector<simd::Pack> memory(strips * a.columns * Patch::packs);
  auto* const b_strip = reinterpret_cast<double*>(memory.data());
  double* const a_strips = b_strip + strip_size;
  for (std::size_t i = 0; i < a.count; i += Patch::height) copy_strip(a, i, scales, a_strips + i * a.columns);

  for (std::size_t j = 0; j < b.count; j += Patch::width) {
    if (j % Patch::height == 0) copy_strip(b, j, scales, b_strip);
    const double* const b_rows = b_strip + j % Patch::height;
    const bool whole = j + Patch::width <= b.count;
    std::size_t i = 0;
    // Constant sizes let the compiler drop every test for an edge.
    for (; whole && i + Patch::height <= a.count; i += Patch::height) {
      visit(Patch{a_strips + i * a.columns, b_rows, i, j, Patch::height, Patch::width});
    }
    for (; i < a.count; i += Patch::height) {
      visit(Patch{a_strips + i * a.columns, b_rows, i, j, a.count - i, b.count - j});
    }
  }
}

/// Sets entries[i * step] for one row against `packs` packs of `rows`, of which the last holds `last` rows.
template <class Term, std::size_t packs, class Function>
void fill_run(Row one, const Rows& rows, std::size_t last, const double* scales, double* entries, std::size_t step,
              Function function) {
  const auto count = [=](std::size_t pack) { return pack + 1 == packs ? last : simd::lanes; };
  std::array<simd::Pack, packs> sums;
#pragma GCC unroll 8
  for (std::size_t pack = 0; pack < packs; ++pack) sums[pack] = simd::Pack{};
  const auto add_columns = [&](auto scaled) {
    for (std::size_t column = 0; column < rows.columns; ++column) {
#pragma GCC unroll 8
      for (std::size_t pack = 0; pack < packs; ++pack) {
        const simd::Pack x = simd::load(rows.column(column) + pack * simd::lanes, count(pack));
        sums[pack] += Term::term(scaled(x, column), scaled(one[column], column));
      }
    }
  };
  if (scales == nullptr) {
    add_columns([](auto value, std::size_t) { return value; });
  } else {
    // Adding zero rounds the product as a strip does. Otherwise it could be fused with the term's subtraction.
    add_columns([=](auto value, std::size_t column) { return value * scales[column] + 0.0; });
  }
#pragma GCC unroll 8
  for (std::size_t pack = 0; pack < packs; ++pack) {
    const simd::Pack values = function(sums[pack]);
    if (step == 1) {
      simd::store(entries + pack * simd::lanes, values, count(pack));
      continue;
    }
    for (std::size_t lane = 0; lane < count(pack); ++lane) entries[(pack * simd::lanes + lane) * step] = values[lane];
  }
}

/// The same for all of `rows`, which are read where they lie. Terms are symmetric, so the bits are those of a patch.
template <class Term, class Function>
[[gnu::flatten]] void fill_line(Row one, const Rows& rows, const double* scales, double* entries, std::size_t step,
                                Function function) {
  constexpr std::size_t packs = 6;
  constexpr std::size_t run = packs * simd::lanes;
  std::size_t i = 0;
  for (; i + run <= rows.count; i += run) {
    fill_run<Term, packs>(one, rows.slice(i, run), simd::lanes, scales, entries + i * step, step, function);
  }
  for (; i < rows.count; i += simd::lanes) {
    const Rows rest = rows.slice(i, simd::lanes);
    fill_run<Term, 1>(one, rest, rest.count, scales, entries + i * step, step, function);
  }
}

/// Sets each entry to function(the sum of its pair's terms), a pack at a time.
template <class Term, class Function>
void fill_pairs(const Rows& a, const Rows& b, Tile tile, Function function, const double* scales = nullptr) {
  // A forecast or an update brings a row or two, which would leave most of each patch empty.
  if (const bool by_row = a.count < b.count; std::min(a.count, b.count) < Patch::width) {
    for (std::size_t k = 0; k < std::min(a.count, b.count); ++k) {
      fill_line<Term>((by_row ? a : b)[k], by_row ? b : a, scales, by_row ? &tile(k, 0) : tile.column(k),
                      by_row ? tile.stride : 1, function);
    }
    return;
  }
  for_each_patch(a, b, scales, [=, columns = a.columns](const Patch& patch) {
    Patch::Cells entries = patch.sums<Term>(columns);
#pragma GCC unroll 8
    for (std::size_t cell = 0; cell < Patch::cells; ++cell) entries[cell] = function(entries[cell]);
#pragma GCC unroll 8
    for (std::size_t cell = 0; cell < Patch::cells; ++cell) patch.write(tile, cell, entries[cell]);
  });
}

/// The weighted sum of the entries that `fill_pairs` would set.
template <class Term, class Function>
double weigh_pairs(const Rows& a, const Rows& b, Weights weights, Function function) {
  simd::Pack total{};
  for_each_patch(a, b, nullptr, [=, columns = a.columns, &total](const Patch& patch) {
    const Patch::Cells sums = patch.sums<Term>(columns);
    simd::Pack sum{};
#pragma GCC unroll 8
    for (std::size_t cell = 0; cell < Patch::cells; ++cell) sum += patch.read(weights, cell) * function(sums[cell]);
    total += sum;
  });
  return simd::sum(total);
}

/// The same for each column, with every entry multiplied by that column's term.
template <class Term, class Function>
std::vector<double> weigh_terms(const Rows& a, const Rows& b, Weights weights, Function function,
                                const double* scales) {
  std::vector<simd::Pack> totals(a.columns);
  for_each_patch(a, b, scales, [=, columns = a.columns, total = totals.data()](const Patch& patch) {
    Patch::Cells factors = patch.sums<Term>(columns);
#pragma GCC unroll 8
    for (std::size_t cell = 0; cell < Patch::cells; ++cell) {
      factors[cell] = patch.read(weights, cell) * function(factors[cell]);
    }
    for (std::size_t column = 0; column < columns; ++column) {
      simd::Pack sum = total[column];
#pragma GCC unroll 8
      for (std::size_t cell = 0; cell < Patch::cells; ++cell) sum += factors[cell] * patch.term<Term>(cell, column);
      total[column] = sum;
    }
  });
  std::vector<double> sums(a.columns);
  std::transform(totals.begin(), totals.end(), sums.begin(), simd::sum);
  return sums;
}

}  // namespace flockfit::sdk
