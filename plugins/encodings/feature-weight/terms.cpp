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
  normalize(sample);
  return sample;
}

}  // namespace

Terms::Terms(const flockfit::sdk::EncodingTask& task)
    : columns(std::ssize(task.column_features)),
      target(sample_of(task.targets, columns)),
      values(MatrixXd::Zero(target.size(), terms_per_column * columns + most_products)),
      features(terms_per_column * columns) {
  const auto rows = static_cast<double>(target.size());
  for (Index c = 0; c < columns; ++c) {
    values.col(c) = sample_of(task.column(c), columns);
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
void Terms::add_products(const VectorXd& residual) {
  std::vector<std::size_t> tried = descending(overlaps_with(residual.cwiseAbs2()).segment(columns, columns));
  tried.resize(std::min(columns, most_product_columns));
  const auto line = [&](Index k) { return values.col(static_cast<Index>(tried[k])); };
  MatrixXd overlaps = MatrixXd::Zero(std::ssize(tried), std::ssize(tried));
  for (Index j = 0; j < overlaps.cols(); ++j) {
    const VectorXd weighted = line(j).cwiseProduct(residual);
    for (Index i = 0; i < j; ++i) overlaps(i, j) = std::abs(line(i).dot(weighted));
  }

  const double least = chance_fraction(overlaps.size(), residual.size()) * residual.squaredNorm();
  for (Index attempt = 0; attempt < most_products; ++attempt) {
    Index i = 0;
    Index j = 0;
    if (!(overlaps.maxCoeff(&i, &j) > 0)) return;
    overlaps(i, j) = 0;
    VectorXd product = line(i).cwiseProduct(line(j));
    normalize(product);
    if (std::pow(product.dot(residual), 2) <= least) continue;
    values.col(count()) = product;
    features.push_back({features[tried[i]][0], features[tried[j]][0]});
  }
}

double chance_fraction(Index terms, Index rows) {
  return 1 - std::exp(-(2 * std::log(static_cast<double>(terms)) + 2) / static_cast<double>(rows));
}

std::vector<std::size_t> descending(const VectorXd& merits) {
  std::vector<std::size_t> order(merits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return merits[static_cast<Index>(i)]; });
  return order;
}

}  // namespace feature_weight
