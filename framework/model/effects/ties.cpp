#include "model/effects/ties.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <utility>

#include "data/samples.hpp"

namespace flockfit::model {
namespace {

/// The share of a column's variance that the others must explain. It is a variance inflation factor of 10.
constexpr double tied_share = 0.9;

/// Columns with mean 0 and length 1, whose products are correlations. A missing value counts as the mean.
struct UnitColumns {
  explicit UnitColumns(Matrix x) : values(std::move(x)), deviations(values.cols()) {
    for (Eigen::Index j = 0; j < values.cols(); ++j) {
      auto column = values.col(j).array();
      const double mean = column.isNaN().select(0, column).sum() / static_cast<double>((!column.isNaN()).count());
      column = column.isNaN().select(0, column - mean);
      const double length = values.col(j).norm();
      const bool varies = std::isnormal(length) && length > 1e-10 * std::abs(mean);
      varies ? void(column /= length) : void(column = 0);
      deviations[j] = varies ? length / std::sqrt(values.rows()) : 0;
    }
  }

  Matrix values;
  Vector deviations;
};

/// For each column, the adjusted R2 of its regression on all others.
Vector explained_by_all(const Matrix& unit) {
  const Matrix identity = Matrix::Identity(unit.cols(), unit.cols());
  const Vector inflation = (unit.transpose() * unit + 1e-9 * identity).llt().solve(identity).diagonal();
  return 1 - static_cast<double>(unit.rows() - 1) / static_cast<double>(unit.rows() - unit.cols()) / inflation.array();
}

/// For each column, its highest squared correlation with a nearby column, as in a spectrum or among lags. It serves
/// tables that are too wide for a regression.
Vector explained_by_neighbours(const Matrix& unit) {
  constexpr Eigen::Index reach = 8;
  Vector shares = Vector::Zero(unit.cols());
  for (Eigen::Index j = 0; j < unit.cols(); ++j) {
    for (Eigen::Index other = std::max<Eigen::Index>(j - reach, 0); other < j; ++other) {
      const double share = std::pow(unit.col(j).dot(unit.col(other)), 2);
      for (const Eigen::Index k : {j, other}) shares[k] = std::max(shares[k], share);
    }
  }
  return shares;
}

}  // namespace

Ties::Ties(const Matrix& x, const Indices& candidates) {
  constexpr Eigen::Index most_rows = 512;
  constexpr Eigen::Index most_regressors = 128;
  constexpr Eigen::Index highest_rank = 48;
  if (candidates.size() < 2 || x.rows() < 8) return;
  const UnitColumns all(x.topRows(std::min(x.rows(), most_rows))(Eigen::indexing::all, candidates));
  const bool is_narrow = all.values.cols() <= std::min(most_regressors, all.values.rows() / 3);
  const Vector explained = is_narrow ? explained_by_all(all.values) : explained_by_neighbours(all.values);
  Indices tied = data::positions(0, candidates.size());
  std::erase_if(tied, [&](std::size_t k) { return !(explained[k] > tied_share) || all.deviations[k] == 0; });
  if (tied.size() < 2) return;
  columns_ = data::picked(candidates, tied);
  deviations_ = all.deviations(tied);

  // With many columns, the eigenvectors come from the Gram matrix of a few rows, in time linear in the columns.
  Matrix unit = all.values(Eigen::indexing::all, tied);
  const bool by_rows = unit.cols() > highest_rank;
  if (by_rows && unit.rows() > highest_rank) {
    unit = (unit.topRows(highest_rank) * std::sqrt(static_cast<double>(unit.rows()) / highest_rank)).eval();
  }
  const Eigen::SelfAdjointEigenSolver<Matrix> solver(by_rows ? Matrix(unit * unit.transpose())
                                                             : Matrix(unit.transpose() * unit));
  const Eigen::Index rank = (solver.eigenvalues().array() > 1e-10 * solver.eigenvalues().maxCoeff()).count();
  lengths_ = solver.eigenvalues().tail(rank).cwiseSqrt();
  axes_ = solver.eigenvectors().rightCols(rank);
  if (by_rows) axes_ = unit.transpose() * axes_ * lengths_.cwiseInverse().asDiagonal();
}

std::optional<std::size_t> Ties::place_of(std::size_t column) const {
  const auto found = std::ranges::lower_bound(columns_, column);
  if (found == columns_.end() || *found != column) return std::nullopt;
  return found - columns_.begin();
}

Vector Ties::followers(std::size_t place) const {
  const Vector covariances =
      deviations_.cwiseProduct(axes_ * lengths_.cwiseAbs2().cwiseProduct(axes_.row(place).transpose()));
  return covariances[place] > 0 ? Vector(covariances / covariances[place]) : Vector::Unit(covariances.size(), place);
}

Matrix Ties::whitened(const Matrix& changes) const {
  const Matrix standardized = changes * deviations_.cwiseInverse().asDiagonal();
  return Matrix(standardized * axes_ * lengths_.cwiseInverse().asDiagonal()) * axes_.transpose();
}

Matrix Ties::coloured(const Matrix& changes) const {
  const Matrix standardized = Matrix(changes * axes_ * lengths_.asDiagonal()) * axes_.transpose();
  return standardized * deviations_.asDiagonal();
}

}  // namespace flockfit::model
