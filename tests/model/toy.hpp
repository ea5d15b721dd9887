// Small regression tasks, and the LS-SVM as a textbook solves it.
#pragma once

#include <cmath>
#include <string>

#include "base/random.hpp"
#include "model/training.hpp"
#include "model/validator.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::model::toy {

inline data::Dataset dataset_of(const Matrix& x, const Matrix& y) {
  data::Dataset dataset;
  dataset.train = {.x = x, .y = y, .offset = Vector::Zero(y.rows()), .rows = data::positions(1, y.rows() + 1)};
  for (Eigen::Index j = 0; j < x.cols(); ++j) dataset.schema.features.push_back({"x" + std::to_string(j)});
  return dataset;
}

/// A smooth function of the first two columns. Each column has a unit of its own.
inline data::Dataset waves(std::size_t rows, std::size_t columns, double noise = 0.3, std::uint64_t seed = 0) {
  Random random(seed, "waves");
  Matrix x(rows, columns);
  Vector y(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) x(i, j) = static_cast<double>(j + 1) * random.uniform();
    const double bell = random.uniform() + random.uniform() + random.uniform() - 1.5;
    y[i] = 10 + 2 * std::sin(5 * x(i, 0)) + x(i, 1) * x(i, 1) + 2 * noise * bell;
  }
  return dataset_of(x, y);
}

/// Knows "each", an rbf with a width per feature, and "pair", a mixture.
inline const host::Catalog& catalog() {
  static host::Catalog instance;
  static const bool defined = [] {
    instance.define(PluginKind::kernel, "each", "rbf", {{"per_feature", true}});
    instance.define(PluginKind::kernel, "pair", "mixed", {{"parts", std::vector<std::string>{"each", "matern"}}});
    return true;
  }();
  static_cast<void>(defined);
  return instance;
}

inline Design design_for(const data::Dataset& dataset, const std::string& kernel, const ModelOptions& options = {},
                         Scale scale = Scale::standard) {
  return make_design(catalog(), kernel, dataset, scale, options, {}, "rbf");
}

inline Candidate with_parameters(const Design& design, std::vector<double> parameters) {
  return {std::move(parameters), design.start().weights};
}

inline data::Validation plan(const data::Dataset& dataset, ValidationMethod method, bool scale_per_fold = true,
                             std::size_t folds = 5) {
  return data::plan_validation(dataset.train, {.method = method, .folds = folds, .scale_per_fold = scale_per_fold},
                               false, 1);
}

/// Gaussian elimination on [A 1 y; 1' 0 0]. Returns alpha and then the bias, and leaves the pivots on the diagonal.
inline Vector eliminate(Matrix& system) {
  const Eigen::Index size = system.rows();
  for (Eigen::Index k = 0; k < size; ++k) {
    const double* const pivots = &system(0, k);
    for (Eigen::Index j = k + 1; j <= size; ++j) {
      double* const column = &system(0, j);
      const double multiplier = column[k] / pivots[k];
      for (Eigen::Index i = k + 1; i < size; ++i) column[i] -= multiplier * pivots[i];
    }
  }
  Vector x = system.col(size);
  for (Eigen::Index k = size - 1; k >= 0; --k) {
    x[k] /= system(k, k);
    x.head(k) -= x[k] * system.col(k).head(k);
  }
  return x;
}

struct PlainFit {
  Vector residuals;
  double evidence;
};

/// Fits the fold's training rows, with the scaling of the rows in `basis`.
inline PlainFit refit(const Design& design, const Candidate& candidate, const data::Samples& samples,
                      const data::Fold& fold, const Indices& basis) {
  const Term shell = untrained(design, candidate, samples.subset(basis));
  const Matrix x = shell.inputs(kept_columns(design, candidate, samples.x));
  Matrix gram(x.rows(), x.rows());
  solve::BoundKernel(*shell.kernel, shell.values).fill(solve::rows_of(x), solve::rows_of(x), gram.data(), x.rows());
  const auto n = static_cast<Eigen::Index>(fold.train.size());
  Matrix system = Matrix::Ones(n + 1, n + 2);
  system.topLeftCorner(n, n) = gram(fold.train, fold.train);
  system.diagonal().array() += 1 / shell.gamma;
  system.col(n + 1).head(n) = samples.y.col(0)(fold.train);
  system(n, n) = system(n, n + 1) = 0;
  const Vector solution = eliminate(system);
  const double misfit = samples.y.col(0)(fold.train).dot(solution.head(n));
  const auto count = static_cast<double>(n);
  return {(samples.y.col(0)(fold.held) - Matrix(gram(fold.held, fold.train)) * solution.head(n)).array() - solution[n],
          ((count - 1) * std::log(misfit) + system.diagonal().array().abs().log().sum()) / count};
}

inline data::Fold all_but(std::size_t row, std::size_t rows) {
  data::Fold fold{data::positions(0, rows), {row}};
  std::erase(fold.train, row);
  return fold;
}

}  // namespace flockfit::model::toy
