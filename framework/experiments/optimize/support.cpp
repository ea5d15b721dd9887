#include "experiments/optimize/support.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "data/folds.hpp"
#include "data/samples.hpp"
#include "data/scaling.hpp"

namespace flockfit::experiments {

Support::Support(const Quantities& quantities, const ModelPart& part) {
  Indices number_columns;
  Indices category_columns;
  for (std::size_t j = 0; j < part.inputs.size(); ++j) {
    (quantities.inputs[part.inputs[j]].levels.empty() ? number_columns : category_columns).push_back(j);
  }
  numbers_ = data::picked(part.inputs, number_columns);
  categories_ = data::picked(part.inputs, category_columns);
  row_levels_ = part.rows(Eigen::indexing::all, category_columns);

  const Matrix numbers = part.rows(Eigen::indexing::all, number_columns);
  const data::Scaling scaling = data::learn_scaling(Scale::standard, numbers);
  whitened_rows_ = data::scaled(scaling, numbers);
  mean_.resize(numbers.cols());
  Vector spreads(numbers.cols());
  for (Eigen::Index j = 0; j < numbers.cols(); ++j) {
    mean_[j] = scaling[j].centre;
    spreads[j] = scaling[j].spread;
  }
  if (!numbers_.empty()) {
    // A direction in which the rows vary less than this counts as an equation that they meet.
    constexpr double least_variance = 1e-4;
    const Eigen::SelfAdjointEigenSolver<Matrix> axes(whitened_rows_.transpose() * whitened_rows_ / numbers.rows());
    const Matrix rotation =
        axes.eigenvectors() * axes.eigenvalues().cwiseMax(least_variance).cwiseSqrt().cwiseInverse().asDiagonal();
    whitened_rows_ *= rotation;
    whitening_ = rotation.transpose() * spreads.cwiseInverse().asDiagonal();
    for (Eigen::Index k = 0; k < numbers.cols() && axes.eigenvalues()[k] < least_variance; ++k) {
      Linear& equation = equations_.emplace_back(Linear{.weights = Vector::Zero(std::ssize(quantities.inputs))});
      equation.weights(numbers_) = whitening_.row(k).transpose();
      equation.constant = -whitening_.row(k).dot(mean_);
    }
    furthest_ = whitened_rows_.rowwise().norm().maxCoeff();
  }

  constexpr std::size_t most_probes = 500;
  constexpr double usual_share = 0.95;
  // Keeps some room around rows that come in tight clusters, such as repeated runs.
  constexpr double least_radius = 0.1;
  const Indices probes = data::subsample(numbers.rows(), most_probes, 0);
  Vector gaps(probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i) {
    Eigen::ArrayXd squares = squared_distances(whitened_rows_.row(probes[i]), row_levels_.row(probes[i]));
    squares[probes[i]] = 0;
    gaps[i] = std::sqrt((squares > 0).select(squares, squares.maxCoeff()).minCoeff());
  }
  radius_ = std::max(data::quantile(gaps, usual_share), least_radius);
}

Eigen::ArrayXd Support::squared_distances(const Vector& whitened, const Vector& levels) const {
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(whitened_rows_.rows());
  for (Eigen::Index j = 0; j < whitened.size(); ++j) squares += (whitened_rows_.col(j).array() - whitened[j]).square();
  // A different level adds 2, which is the mean squared distance between two values of a standardized number.
  for (Eigen::Index j = 0; j < levels.size(); ++j) {
    squares += 2 * (row_levels_.col(j).array() != levels[j]).cast<double>();
  }
  return squares;
}

Support::Place Support::locate(const Vector& setting) const {
  const Vector whitened = whitening_ * (setting(numbers_) - mean_);
  Place place;
  place.distance = std::sqrt(squared_distances(whitened, setting(categories_)).minCoeff(&place.nearest)) / radius_;
  // The margin keeps the furthest row itself inside, whatever the rounding.
  const double limit = 1.001 * furthest_;
  if (limit > 0 && whitened.norm() > limit) place.distance = std::max(place.distance, whitened.norm() / limit);
  return place;
}

}  // namespace flockfit::experiments
