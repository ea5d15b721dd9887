#include "model/validation/fold_data.hpp"

#include <algorithm>

#include "numerics/products.hpp"

namespace flockfit::model {
namespace {

Matrix train_then_held(const Matrix& x, const data::Fold& fold) {
  Indices order = fold.train;
  order.insert(order.end(), fold.held.begin(), fold.held.end());
  return x(order, Eigen::indexing::all);
}

Task task_of(const data::Samples& samples, const Indices& rows, const Vector& class_weights) {
  return {samples.y(rows, Eigen::indexing::all).colwise() + Vector(samples.offset(rows)),
          data::picked(samples.weights, rows), class_weights};
}

}  // namespace

FoldData::FoldData(const data::Samples& samples, const data::Fold& fold, const data::InputMap& inputs,
                   const Vector& class_weights, bool keeps_distances)
    : train_y(samples.y(fold.train, Eigen::indexing::all)),
      held_y(samples.y(fold.held, Eigen::indexing::all)),
      weights(data::picked(samples.weights, fold.train)),
      task(task_of(samples, fold.held.empty() ? fold.train : fold.held, class_weights)),
      rows_(inputs(train_then_held(samples.x, fold))),
      keeps_distances_(keeps_distances) {}

flockfit_rows FoldData::rows(const Setting& setting, Matrix& buffer) const {
  if (std::ranges::count(setting.weights, 1.0) == rows_.cols()) return solve::rows_of(rows_);
  buffer.resize(rows_.rows(), setting.columns.size());
  for (Eigen::Index j = 0; j < buffer.cols(); ++j) buffer.col(j) = setting.weights[j] * rows_.col(setting.columns[j]);
  return solve::rows_of(buffer);
}

bool FoldData::is_scaled_like(const FoldData& other) const {
  constexpr double tolerance = 0.1;
  const auto spreads = [](const Matrix& x) -> Eigen::ArrayXd {
    return (x.rowwise() - x.colwise().mean()).colwise().norm();
  };
  const Matrix own = rows_.topRows(train_y.rows());
  return (spreads(own - other.rows_.topRows(own.rows())) <= tolerance * spreads(own)).all();
}

FoldData::Operators FoldData::operators(const solve::BoundKernel& kernel, const Setting& setting,
                                        Matrix& buffer) const {
  const flockfit_rows all = rows(setting, buffer);
  const flockfit_rows train = solve::slice(all, 0, train_y.rows());
  const flockfit_rows held = solve::slice(all, train_y.rows(), held_y.rows());
  if (all.values != rows_.data() || !keeps_distances_)
    return {{kernel, train, train, nullptr, solve::span_of(weights)}, {kernel, held, train}};

  std::call_once(measured_, [&] {
    solve::Panels train_rows;
    solve::Panels held_rows;
    solve::pack(rows_.topRows(train.count), train_rows);
    solve::pack(rows_.bottomRows(held.count), held_rows);
    train_distances_.reshape(numerics::Shape::lower, train.count, train.count);
    held_distances_.reshape(numerics::Shape::full, held.count, train.count);
    numerics::square_distances(train_distances_, train_rows, train_rows, solve::loop_for(train.count));
    numerics::square_distances(held_distances_, held_rows, train_rows, solve::loop_for(held.count));
  });
  return {{kernel, train, train, &train_distances_, solve::span_of(weights)}, {kernel, held, train, &held_distances_}};
}

}  // namespace flockfit::model
