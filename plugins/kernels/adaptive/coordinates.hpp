// The learned map from a row's columns to the coordinates in which the kernel `adaptive` measures distances.
#pragma once

#include <array>
#include <cmath>
#include <flockfit/kernel.hpp>
#include <flockfit/simd.hpp>
#include <vector>

namespace flockfit::sdk {

/// A block of rows in memory of its own, whose columns are padded to whole patches.
class Block {
 public:
  Block(std::size_t count, std::size_t columns)
      : count_(count),
        columns_(columns),
        packs_((count + 2 * simd::lanes - 1) / (2 * simd::lanes) * 2),
        cells_(packs_ * columns) {}

  [[nodiscard]] simd::Pack& pack(std::size_t row, std::size_t column) {
    return cells_[column * packs_ + row / simd::lanes];
  }
  [[nodiscard]] double& cell(std::size_t row, std::size_t column) {
    return reinterpret_cast<double*>(cells_.data())[column * packs_ * simd::lanes + row];
  }
  [[nodiscard]] Rows rows() const {
    return {{sizeof(flockfit_rows), reinterpret_cast<const double*>(cells_.data()), count_, columns_,
             packs_ * simd::lanes}};
  }

 private:
  std::size_t count_;
  std::size_t columns_;
  std::size_t packs_;
  std::vector<simd::Pack> cells_;
};

/// Each column is warped and divided by its width. The projections follow, as further coordinates.
struct Coordinates {
  /// A warp is linear between these, which are the octiles of a standard normal column.
  static constexpr std::array<double, 9> knots{-1e300, -1.15, -0.67, -0.32, 0, 0.32, 0.67, 1.15, 1e300};
  static constexpr std::size_t most_pieces = knots.size() - 1;

  std::size_t columns;
  const double* widths;
  /// A slope for each piece and column; no pieces means no warp.
  std::size_t pieces;
  Values slopes;
  /// A coefficient for each projection and column.
  std::size_t projections;
  Values coefficients;

  [[nodiscard]] std::size_t count() const { return columns + projections; }
  /// Keeps a projection's spread near that of its coefficients, however many columns there are.
  [[nodiscard]] double projection_scale() const { return 1 / std::sqrt(static_cast<double>(columns)); }

  [[nodiscard]] Block of(const Rows& rows) const {
    Block mapped(rows.count, count());
    for (std::size_t column = 0; column < columns; ++column) {
      const double scale = 1 / widths[column];
      const double projected = projection_scale();
      for (std::size_t row = 0; row < rows.count; row += simd::lanes) {
        const simd::Pack x = simd::load(rows.column(column) + row, rows.count - row);
        simd::Pack warped = pieces == 0 ? x : simd::Pack{};
        for (std::size_t k = 0; k < pieces; ++k) warped += slopes[k][column] * within_piece(x, k);
        mapped.pack(row, column) = warped * scale;
        for (std::size_t k = 0; k < projections; ++k) {
          mapped.pack(row, columns + k) += (coefficients[k][column] * projected) * x;
        }
      }
    }
    return mapped;
  }

  /// The chain rule: from the derivative by each coordinate of these rows, adds those by the slopes and coefficients.
  void pull_back(const Rows& rows, Block& by_coordinate, Sums by_slope, Sums by_coefficient) const {
    for (std::size_t column = 0; column < columns; ++column) {
      const auto weighted_sum = [&](std::size_t coordinate, auto function) {
        simd::Pack sum{};
        for (std::size_t row = 0; row < rows.count; row += simd::lanes) {
          sum +=
              by_coordinate.pack(row, coordinate) * function(simd::load(rows.column(column) + row, rows.count - row));
        }
        return simd::sum(sum);
      };
      for (std::size_t k = 0; k < pieces; ++k) {
        by_slope[k][column] += weighted_sum(column, [k](simd::Pack x) { return within_piece(x, k); }) / widths[column];
      }
      for (std::size_t k = 0; k < projections; ++k) {
        by_coefficient[k][column] += weighted_sum(columns + k, [](simd::Pack x) { return x; }) * projection_scale();
      }
    }
  }

 private:
  static simd::Pack within_piece(simd::Pack x, std::size_t piece) {
    return simd::at_most(simd::at_least(x, knots[piece]), knots[piece + 1]);
  }
};

}  // namespace flockfit::sdk
