#include "terms.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace feature_weight {
namespace {

constexpr Index terms_per_column = 4;
constexpr Index most_products = 16;
constexpr Index most_product_columns = 300;

void normalize(Eigen::Ref<VectorXd> values, double least_squared_length = 0) {
  values.array() -= values.mean();
  const double squared_length = values.squaredNorm();
  values *= squared_length > least_squared_length ? 1 / std::sqrt(squared_length) : 0;
}

/// Evenly spaced rows: the wider the table, the fewer.
VectorXd sample_of(std::span<const double> column, Index columns) {
  VectorXd sample(std::min<Index>(std::ssize(column), std::clamp<Index>(300000 / columns, 300, 3000)));
  for (Index i = 0; i < sample.size(); ++i) sample[i] = column[i * column.size() / sample.size()] - column.front();
  return sample;
}

/// The target on the sampled rows. Two classes get one column, since the second mirrors the first.
MatrixXd sampled_target(const flockfit::sdk::EncodingTask& task, Index columns) {
  MatrixXd target = sample_of(task.targets, columns).replicate(1, task.target_columns > 2 ? task.target_columns : 1);
  for (Index k = 0; k < target.cols(); ++k) {
    target.col(k) = sample_of(task.target_column(k), columns);
    target.col(k).array() -= target.col(k).mean();
  }
  return target.normalized();
}

}  // namespace

Terms::Terms(const flockfit::sdk::EncodingTask& task)
    : columns(std::ssize(task.column_features)),
      target(sampled_target(task, columns)),
      values(MatrixXd::Zero(target.rows(), terms_per_column * columns + most_products)),
      features(terms_per_column * columns) {
  const auto rows = static_cast<double>(target.rows());
  for (Index c = 0; c < columns; ++c) {
    values.col(c) = sample_of(task.column(c), columns);
    normalize(values.col(c));
    // Squashing keeps one outlier from dominating the higher powers.
    const Eigen::ArrayXd z = values.col(c).array() * std::sqrt(rows);
    const Eigen::ArrayXd squashed = z / (1 + z.square() / 4).sqrt();
    Eigen::ArrayXd power = squashed;
    for (Index term = c; term < count(); term += columns) {
      features[term] = {task.column_features[c], task.column_features[c]};
      if (term == c) continue;
      power *= squashed;
      auto curve = values.col(term);
      curve = power.matrix();
      for (Index lower = c; lower < term; lower += columns) curve -= values.col(lower).dot(curve) * values.col(lower);
      normalize(curve, negligible * rows);
    }
  }
}

// A wide table has too many pairs, so only the columns whose squares best explain the squared residual are tried.
void Terms::add_products(const MatrixXd& residual) {
  std::vector<std::size_t> tried =
      descending(overlaps_with(residual.rowwise().squaredNorm()).col(0).segment(columns, columns));
  tried.resize(std::min(columns, most_product_columns));
  const auto line = [&](Index k) { return values.col(static_cast<Index>(tried[k])); };
  MatrixXd overlaps = MatrixXd::Zero(std::ssize(tried), std::ssize(tried));
  for (Index j = 0; j < overlaps.cols(); ++j) {
    for (Index k = 0; k < residual.cols(); ++k) {
      const VectorXd weighted = line(j).cwiseProduct(residual.col(k));
      for (Index i = 0; i < j; ++i) overlaps(i, j) += std::pow(line(i).dot(weighted), 2);
    }
  }

  const double least = chance_fraction(overlaps.size()) * residual.squaredNorm();
  for (Index attempt = 0; attempt < most_products; ++attempt) {
    Index i = 0;
    Index j = 0;
    if (!(overlaps.maxCoeff(&i, &j) > 0)) return;
    overlaps(i, j) = 0;
    VectorXd product = line(i).cwiseProduct(line(j));
    normalize(product);
    if ((residual.transpose() * product).squaredNorm() <= least) continue;
    values.col(count()) = product;
    features.push_back({features[tried[i]][0], features[tried[j]][0]});
  }
}

MatrixXd Terms::overlaps_with(const Eigen::Ref<const MatrixXd>& other) const {
  MatrixXd overlaps(values.cols(), other.cols());
  for (Index k = 0; k < other.cols(); ++k) overlaps.col(k).noalias() = values.transpose() * other.col(k);
  return overlaps;
}

// By chance, a term explains a chi-squared amount, with a degree of freedom for each independent column of the target.
double Terms::chance_fraction(Index candidates) const {
  const auto freedom = static_cast<double>(std::max<Index>(1, target.cols() - 1));
  const double rarity = std::log(static_cast<double>(candidates));
  const double largest = freedom + 1 + 2 * std::sqrt((freedom - 1) * rarity) + 2 * rarity;
  return 1 - std::exp(-largest / (freedom * static_cast<double>(target.rows())));
}

std::vector<std::size_t> descending(const VectorXd& merits) {
  std::vector<std::size_t> order(merits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return merits[static_cast<Index>(i)]; });
  return order;
}

}  // namespace feature_weight
