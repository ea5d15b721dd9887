#include "relevance.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>

namespace feature_weight {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;
using flockfit::sdk::EncodingTask;

constexpr Index terms_per_column = 4;
constexpr Index most_products = 16;
constexpr Index most_product_columns = 300;
constexpr std::size_t most_paths = 24;
/// Multiplications after which no further path is begun.
constexpr double work_allowed = 1e8;
/// A term with less of its squared length left than this lies in the span of others.
constexpr float negligible = 1e-4F;

/// Centred regressors of length 1, or 0 where there is nothing to tell. Each column's straight line comes first.
struct Terms {
  MatrixXf values;
  /// Both are the same feature, unless the term is a product.
  std::vector<std::array<std::size_t, 2>> features;
  Index columns = 0;
  VectorXf target;

  [[nodiscard]] Index count() const { return static_cast<Index>(features.size()); }
};

template <class Values>
void normalize(Values&& values, double least_squared_length) {
  values.array() -= values.mean();
  const auto squared_length = values.squaredNorm();
  values *= squared_length > least_squared_length ? 1 / std::sqrt(squared_length) : 0;
}

VectorXf products_with(const Eigen::Ref<const MatrixXf>& columns, const VectorXf& values) {
  return columns.transpose() * values;
}

/// Evenly spaced rows, centred and of length 1.
VectorXf sample_of(std::span<const double> column, Index rows) {
  Eigen::VectorXd sample(rows);
  for (Index i = 0; i < rows; ++i) sample[i] = column[i * column.size() / rows] - column.front();
  normalize(sample, 0);
  return sample.cast<float>();
}

Terms curves_of(const EncodingTask& task) {
  const auto columns = static_cast<Index>(task.column_features.size());
  const Index rows = std::min(static_cast<Index>(task.targets.size()), std::clamp<Index>(1000000 / columns, 300, 3000));
  Terms terms{
      MatrixXf::Zero(rows, terms_per_column * columns + most_products), {}, columns, sample_of(task.targets, rows)};
  terms.features.resize(terms_per_column * columns);
  for (Index c = 0; c < columns; ++c) {
    terms.values.col(c) = sample_of(task.column(c), rows);
    // Squashed, or the powers of one outlier would be all that the curves hold.
    const Eigen::ArrayXf z = terms.values.col(c).array() * std::sqrt(static_cast<float>(rows));
    const Eigen::ArrayXf squashed = z / (1 + z.square() / 4).sqrt();
    Eigen::ArrayXf power = squashed;
    for (Index degree = 0; degree < terms_per_column; ++degree) {
      terms.features[degree * columns + c] = {task.column_features[c], task.column_features[c]};
      if (degree == 0) continue;
      power *= squashed;
      auto curve = terms.values.col(degree * columns + c);
      curve = power.matrix();
      for (Index lower = c; lower < degree * columns; lower += columns) {
        curve -= terms.values.col(lower).dot(curve) * terms.values.col(lower);
      }
      normalize(curve, negligible * static_cast<double>(rows));
    }
  }
  return terms;
}

Ranking descending(const VectorXf& merits) {
  Ranking order(merits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return merits[static_cast<Index>(i)]; });
  return order;
}

/// The share of a residual that the best of so many useless terms seldom explains.
float luck(Index candidates, Index rows) {
  return 1 - std::exp(-(2 * std::log(static_cast<float>(candidates)) + 2) / static_cast<float>(rows));
}

/// Forward selection by orthogonal least squares.
class ForwardFit {
 public:
  explicit ForwardFit(const Terms& terms)
      : residual(terms.target),
        terms_(terms),
        basis_(terms.target.size(), std::clamp<Index>(terms.target.size() / 3, 1, 150)),
        overlaps_(products_with(terms.values, residual)),
        lengths_(VectorXf::Ones(terms.values.cols())) {}

  /// Goes a few features past the last term that beats luck.
  Ranking run(const std::vector<bool>& required, const std::vector<bool>& banned) {
    for (Index c = 0; c < terms_.columns; ++c) {
      if (required[terms_.features[c][0]] && has_room() && lengths_[c] > negligible) take(c);
    }
    Ranking path;
    for (std::size_t convincing = 0; has_room() && path.size() < convincing + 4;) {
      const auto [term, gain] = best_term(banned);
      if (gain <= 0) break;
      const bool beats_luck = gain > luck(terms_.count(), residual.size()) * residual.squaredNorm();
      take(term);
      for (const std::size_t feature : terms_.features[term]) {
        if (!required[feature] && std::ranges::find(path, feature) == path.end()) path.push_back(feature);
      }
      if (beats_luck) convincing = path.size();
    }
    return path;
  }

  [[nodiscard]] double work() const { return static_cast<double>((taken_ + 1) * terms_.values.size()); }

  VectorXf residual;

 private:
  [[nodiscard]] bool has_room() const { return taken_ < basis_.cols() && residual.squaredNorm() > 1e-8F; }

  [[nodiscard]] std::pair<Index, float> best_term(const std::vector<bool>& banned) const {
    std::pair<Index, float> best{0, 0};
    for (Index t = 0; t < terms_.count(); ++t) {
      if (lengths_[t] <= negligible || banned[terms_.features[t][0]] || banned[terms_.features[t][1]]) continue;
      const float gain = overlaps_[t] * overlaps_[t] / lengths_[t];
      if (gain > best.second) best = {t, gain};
    }
    return best;
  }

  void take(Index term) {
    VectorXf direction = terms_.values.col(term);
    // Twice, as once leaves a column that is nearly dependent far from orthogonal.
    for (int pass = 0; pass < 2; ++pass) {
      for (Index k = 0; k < taken_; ++k) direction -= basis_.col(k).dot(direction) * basis_.col(k);
    }
    direction.normalize();
    basis_.col(taken_++) = direction;
    const VectorXf along = products_with(terms_.values, direction);
    const float explained = direction.dot(residual);
    residual -= explained * direction;
    overlaps_ -= explained * along;
    lengths_ -= along.cwiseAbs2();
    lengths_[term] = 0;
  }

  const Terms& terms_;
  MatrixXf basis_;
  Index taken_ = 0;
  /// Of each term, once the basis is taken out of it: the product with the residual, and the squared length.
  VectorXf overlaps_;
  VectorXf lengths_;
};

/// Finds features that matter only together. In a wide table it tries the columns at whose ends the residual is large.
void add_products(Terms& terms, const VectorXf& residual) {
  VectorXf size = residual.cwiseAbs2();
  normalize(size, 0);
  Ranking tried = descending(products_with(terms.values.middleCols(terms.columns, terms.columns), size));
  tried.resize(std::min(terms.columns, most_product_columns));
  MatrixXf lines(residual.size(), tried.size());
  for (Index k = 0; k < lines.cols(); ++k) lines.col(k) = terms.values.col(static_cast<Index>(tried[k]));
  const MatrixXf weighted = residual.asDiagonal() * lines;
  MatrixXf overlaps = MatrixXf::Zero(lines.cols(), lines.cols());
  for (Index j = 0; j < lines.cols(); ++j) {
    overlaps.col(j).head(j) = products_with(weighted.leftCols(j), lines.col(j));
  }

  const float least = luck(overlaps.size(), residual.size()) * residual.squaredNorm();
  for (Index attempt = 0; attempt < most_products; ++attempt) {
    Index i = 0;
    Index j = 0;
    if (overlaps.cwiseAbs().maxCoeff(&i, &j) == 0) return;
    overlaps(i, j) = 0;
    VectorXf product = lines.col(i).cwiseProduct(lines.col(j));
    normalize(product, 0);
    if (std::pow(product.dot(residual), 2) <= least) continue;
    terms.values.col(terms.count()) = product;
    terms.features.push_back({terms.features[tried[i]][0], terms.features[tried[j]][0]});
  }
}

Ranking rank_alone(const Terms& terms, std::size_t feature_count) {
  const VectorXf overlaps = products_with(terms.values, terms.target);
  VectorXf explained = VectorXf::Zero(static_cast<Index>(feature_count));
  for (Index t = 0; t < terms.count(); ++t) {
    for (const std::size_t feature : terms.features[t])
      explained[static_cast<Index>(feature)] += overlaps[t] * overlaps[t];
  }
  return descending(explained);
}

}  // namespace

Relevance measure_relevance(const EncodingTask& task, const std::vector<bool>& required) {
  Terms terms = curves_of(task);
  std::vector<bool> banned(required.size(), false);
  ForwardFit additive(terms);
  additive.run(required, banned);
  add_products(terms, additive.residual);

  Relevance relevance{rank_alone(terms, required.size()), {}};
  std::minstd_rand pattern;  // Always the same numbers: the paths depend on the rows alone.
  for (double work = 0; relevance.paths.size() < most_paths && work < work_allowed;) {
    ForwardFit fit(terms);
    relevance.paths.push_back(fit.run(required, banned));
    work += fit.work();
    std::generate(banned.begin(), banned.end(), [&] { return pattern() % 3 == 0; });
  }
  return relevance;
}

}  // namespace feature_weight
