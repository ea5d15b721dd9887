#include "model/classes/class_errors.hpp"

#include <algorithm>

#include "data/samples.hpp"
#include "model/classes/probabilities.hpp"

namespace flockfit::model {

Matrix confusion(const Matrix& indicators, const Indices& decided) {
  Matrix counts = Matrix::Zero(indicators.cols() + 1, indicators.cols());
  const Indices actual = data::classes_of(indicators);
  for (std::size_t row = 0; row < actual.size(); ++row) ++counts(actual[row], decided[row]);
  return counts;
}

double area_under_roc(const Vector& indicator, const Vector& scores) {
  Indices order = data::positions(0, scores.size());
  std::ranges::sort(order, {}, [&](std::size_t row) { return scores[row]; });
  double pairs = 0;
  double others_below = 0;
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    double members = 0;
    do {
      members += indicator[order[end++]];
    } while (end < order.size() && scores[order[end]] == scores[order[first]]);
    const double others = static_cast<double>(end - first) - members;
    pairs += members * (others_below + others / 2);
    others_below += others;
  }
  return pairs / (indicator.sum() * others_below);
}

ClassErrors measure_classes(const Matrix& indicators, const Matrix& probabilities, const Vector& class_weights) {
  constexpr double least_probability = 1e-15;
  const Matrix counts = confusion(indicators, decide(probabilities, class_weights));
  ClassErrors errors{.accuracy = counts.trace() / counts.sum()};
  errors.log_loss = -(indicators.array() * probabilities.array().max(least_probability).log()).sum() / indicators.sum();
  const auto present = static_cast<double>((indicators.colwise().sum().array() > 0).count());
  for (Eigen::Index j = 0; j < indicators.cols(); ++j) {
    if (counts.row(j).sum() == 0) continue;
    errors.balanced_accuracy += counts(j, j) / counts.row(j).sum() / present;
    errors.auc += area_under_roc(indicators.col(j), probabilities.col(j)) / present;
  }
  return errors;
}

}  // namespace flockfit::model
