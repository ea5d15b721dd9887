// The regressors of a cheap nonlinear model: polynomials in single columns, and products of two columns.
#pragma once

#include <Eigen/Core>
#include <array>
#include <flockfit/encoding.hpp>
#include <vector>

namespace feature_weight {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A term whose squared length falls below this when others are projected out counts as linearly dependent on them.
inline constexpr double negligible = 1e-9;

/// Centred regressors of length 1, or 0 if they are constant or dependent. The columns' linear terms come first.
struct Terms {
  /// Polynomials up to the fourth degree in each column, on a sample of the rows.
  explicit Terms(const flockfit::sdk::EncodingTask& task);

  /// Adds products of two columns that explain this residual, for features that matter only together.
  void add_products(const MatrixXd& residual);

  [[nodiscard]] Index count() const { return static_cast<Index>(features.size()); }
  /// Each term's dot product with each column of `other`.
  [[nodiscard]] MatrixXd overlaps_with(const Eigen::Ref<const MatrixXd>& other) const;

  /// A significance threshold: the fraction of a squared residual that the best of so many irrelevant terms seldom
  /// explains by chance.
  [[nodiscard]] double chance_fraction(Index candidates) const;

  Index columns;
  /// Centred, and of length 1 as a whole. Three classes or more have a column each.
  MatrixXd target;
  MatrixXd values;
  /// The two features of each term. They are the same, unless the term is a product.
  std::vector<std::array<std::size_t, 2>> features;
};

/// The positions of the values, from the largest to the smallest.
[[nodiscard]] std::vector<std::size_t> descending(const VectorXd& merits);

}  // namespace feature_weight
