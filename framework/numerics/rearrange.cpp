#include "numerics/rearrange.hpp"

#include <algorithm>

#include "numerics/simd.hpp"

namespace flockfit::numerics {
namespace {

/// Entry j of the row is at j * panel_height from here.
const double* row_start(const Panels<double>& matrix, std::size_t row) {
  return matrix.panel(row / panel_height) + row % panel_height;
}

}  // namespace

void gather_rows(const Panels<double>& from, std::span<const std::size_t> rows, double scale, Panels<double>& to,
                 std::size_t skipped) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double* const source = row_start(from, rows[i]) + skipped * panel_height;
    double* const row = &to(i, 0);
    const std::size_t first = std::max(from.first_column(rows[i] / panel_height), skipped) - skipped;
    const std::size_t end = to.end_column(i / panel_height);
    for (std::size_t j = 0; j < first; ++j) row[j * panel_height] = 0;
    for (std::size_t j = first; j < end; ++j) row[j * panel_height] = scale * source[j * panel_height];
  }
}

void transpose(const Panels<double>& from, std::size_t from_row, Panels<double>& to, std::size_t to_row, Loop loop) {
  loop(to.panel_count(), [&](std::size_t index) {
    const std::size_t first = std::max(index * panel_height, to_row);
    const std::size_t end = std::min((index + 1) * panel_height, to_row + from.columns());
    for (std::size_t i = 0; first < end && i < to.columns(); ++i) {
      const double* const source = row_start(from, from_row + i) + (first - to_row) * panel_height;
      double* const column = &to(first, i);
      for (std::size_t j = 0; j < end - first; ++j) column[j] = source[j * panel_height];
    }
  });
}

void round_to_float(Panels<double>& matrix, Panels<float>& rounded) {
  rounded.reshape(matrix.shape(), matrix.rows(), matrix.columns());
  for (std::size_t index = 0; index < matrix.panel_count(); ++index) {
    const std::size_t height = round_up(matrix.height(index), most_doubles);
    for (std::size_t column = matrix.first_column(index); column < matrix.end_column(index); ++column) {
      double* const entries = matrix.panel(index) + column * panel_height;
      float* const copies = rounded.panel(index) + column * panel_height;
#pragma omp simd
      for (std::size_t i = 0; i < height; ++i) entries[i] = copies[i] = static_cast<float>(entries[i]);
    }
  }
}

void copy_triangle(const Panels<double>& from, std::size_t first, std::size_t size, Panels<double>& to) {
  for (std::size_t start = 0; start < size; start += panel_height) {
    const std::size_t end = std::min(size, start + panel_height);
    for (std::size_t j = 0; j < end; ++j) {
      for (std::size_t i = std::max(j, start); i < end; ++i) to(i, j) = from(first + i, first + j);
    }
  }
}

void copy_columns(const double* from, std::size_t from_stride, double* to, std::size_t to_stride, std::size_t height,
                  std::size_t columns) {
  const std::size_t last = (height - 1) / lanes<double> * lanes<double>;
  const auto inside = lanes_before<double>(height - last);
  for (std::size_t j = 0; j < columns; ++j, from += from_stride, to += to_stride) {
    for (std::size_t i = 0; i < last; i += lanes<double>) store(to + i, load(from + i));
    store(to + last, inside ? load(from + last) : Vector<double>{});
  }
}

void unfold_symmetric(const Panels<double>& lower, std::span<const double> scales, Panels<double>& full, Loop loop) {
  loop(full.panel_count(), [&](std::size_t index) {
    const std::size_t start = index * panel_height;
    const std::size_t height = full.height(index);
    for (std::size_t j = 0; j < scales.size(); ++j) {
      double* const column = full.panel(index) + j * panel_height;
      const double* const stored = lower.panel(index) + j * panel_height;
      const double* const mirrored = row_start(lower, j);
      const std::size_t above = std::clamp(j, start, start + height) - start;
      for (std::size_t i = 0; i < above; ++i) column[i] = scales[j] * mirrored[(start + i) * panel_height];
      for (std::size_t i = above; i < height; ++i) column[i] = scales[j] * stored[i];
    }
  });
}

}  // namespace flockfit::numerics
