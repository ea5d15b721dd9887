#include "model/large/low_rank.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "model/large/cells.hpp"
#include "model/memory.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"

namespace flockfit::model {

using numerics::panel_height;
using numerics::Panels;
using numerics::Shape;

namespace {

constexpr std::size_t rows_at_once = 16 * panel_height;

/// Centres that all but repeat each other make K singular. This share of its diagonal keeps their features near zero.
constexpr double centre_jitter = 1e-10;

}  // namespace

LowRankFit::LowRankFit(const BoundKernel& kernel, Matrix centres, double gamma)
    : kernel_(&kernel), centres_(std::move(centres)), gamma_(gamma) {
  const std::size_t rank = centres_.rows();
  KernelMatrix{kernel, rows_of(centres_), rows_of(centres_)}.store(Shape::lower, factor_);
  const double jitter = centre_jitter * kernel.diagonal(rows_of(centres_)).mean();
  for (std::size_t k = 0; k < rank; ++k) factor_(k, k) += jitter;
  factored_ = numerics::factorize(factor_, loop_for(rank));
  products_.reshape(Shape::lower, rank + 2, rank + 2);
  products_.set_zero();
}

double LowRankFit::bytes_for(std::size_t rank) {
  return 3 * triangle_bytes(rank + 2) + static_cast<double>(2 * rows_at_once * (rank + panel_height) * sizeof(double));
}

void LowRankFit::map(const Matrix& x, Panels<double>& features) const {
  KernelMatrix{*kernel_, rows_of(x), rows_of(centres_)}.store(Shape::full, features);
  numerics::solve_rows(factor_, features, parallel_for);
}

bool LowRankFit::learn(const Matrix& x, const Vector& y, const Indices& rows, const std::function<bool()>& give_up) {
  const std::size_t rank = centres_.rows();
  Panels<double> features;
  Panels<double> transposed;
  for (std::size_t first = 0; factored_ && first < rows.size(); first += rows_at_once) {
    if (give_up()) return false;
    const Indices chunk(rows.begin() + first, rows.begin() + std::min(first + rows_at_once, rows.size()));
    map(x(chunk, Eigen::indexing::all), features);
    transposed.reshape(Shape::full, rank + 2, chunk.size());
    parallel_for(transposed.panel_count(), [&](std::size_t panel) {
      const std::size_t from = std::max<std::size_t>(panel * panel_height, 1);
      const std::size_t to = std::min((panel + 1) * panel_height, rank + 1);
      for (std::size_t i = 0; from < to && i < chunk.size(); ++i) {
        const double* const source = &features(i, from - 1);
        double* const column = &transposed(from, i);
        for (std::size_t k = 0; k < to - from; ++k) column[k] = source[k * panel_height];
      }
    });
    for (std::size_t i = 0; i < chunk.size(); ++i) {
      transposed(0, i) = 1;
      transposed(rank + 1, i) = y[chunk[i]];
    }
    numerics::add_product(products_, transposed, transposed, parallel_for);
  }
  return true;
}

Solution LowRankFit::solve(std::size_t rank) const {
  Panels<double> normal(Shape::lower, rank + 1, rank + 1);
  normal.set_zero();
  Vector right(rank + 1);
  for (std::size_t i = 0; i <= rank; ++i) {
    for (std::size_t j = 0; j <= i; ++j) normal(i, j) = products_(i, j);
    if (i > 0) normal(i, i) += 1 / gamma_;
    right[i] = products_(products_.rows() - 1, i);
  }
  if (!factored_ || !numerics::factorize(normal, loop_for(rank))) return {};
  numerics::solve(normal, span_of(right));
  Vector alpha = Vector::Zero(centres_.rows());
  alpha.head(rank) = right.tail(rank);
  numerics::solve_upper(factor_, span_of(alpha));
  return {alpha.head(rank), right[0]};
}

Vector LowRankFit::predict(const Solution& solution, const Matrix& x) const {
  const KernelMatrix matrix{*kernel_, rows_of(x), slice(rows_of(centres_), 0, solution.alpha.size())};
  return matrix.times(solution.alpha).array() + solution.bias;
}

double LowRankFit::unexplained(const Matrix& x) const {
  Panels<double> features;
  map(x, features);
  Vector explained(x.rows());
  numerics::square_rows(features, span_of(explained));
  return (kernel_->diagonal(rows_of(x)) - explained).mean();
}

}  // namespace flockfit::model
