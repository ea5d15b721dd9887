// A model that costs next to nothing, and yet sees more than straight lines: a sum of curves and products.
#pragma once

#include <Eigen/Core>
#include <array>
#include <flockfit/encoding.hpp>
#include <vector>

namespace feature_weight {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A term with less of its squared length left than this lies in the span of others.
inline constexpr double negligible = 1e-9;

/// Centred regressors of length 1, or 0 where there is nothing to tell. Each column's straight line comes first.
struct Terms {
  /// Polynomials up to the fourth degree in each column, on a sample of the rows.
  explicit Terms(const flockfit::sdk::EncodingTask& task);

  /// Adds products of two columns that explain this residual, for features that matter only together.
  void add_products(const VectorXd& residual);

  [[nodiscard]] Index count() const { return static_cast<Index>(features.size()); }
  [[nodiscard]] VectorXd overlaps_with(const VectorXd& other) const { return values.transpose() * other; }

  Index columns;
  VectorXd target;
  MatrixXd values;
  /// Of each term. Both are the same, unless it is a product.
  std::vector<std::array<std::size_t, 2>> features;
};

/// The share of a residual that the best of so many useless terms seldom explains.
[[nodiscard]] double luck(Index candidates, Index rows);

/// Positions, from that of the largest.
[[nodiscard]] std::vector<std::size_t> descending(const VectorXd& merits);

}  // namespace feature_weight
