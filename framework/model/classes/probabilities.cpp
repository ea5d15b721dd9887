#include "model/classes/probabilities.hpp"

#include <Eigen/Cholesky>
#include <array>
#include <cmath>
#include <utility>

namespace flockfit::model {
namespace {

using Array = Eigen::ArrayXXd;

Array floored_logs(const Matrix& outputs) {
  return outputs.array().unaryExpr([](double f) {
    const double root = std::sqrt(f * f + 4 * Link::bend * Link::bend);
    // The second form is the same without cancellation.
    return std::log(f > 0 ? (f + root) / 2 : 2 * Link::bend * Link::bend / (root - f));
  });
}

/// Avoids Eigen's vectorized exp and log, so that a row's bits do not depend on its position in the batch.
Array log_softmax(Array logits) {
  Eigen::ArrayXd sums = logits.rowwise().maxCoeff();
  logits.colwise() -= sums;
  sums.setZero();
  for (Eigen::Index j = 0; j < logits.cols(); ++j)
    sums += logits.col(j).unaryExpr([](double z) { return std::exp(z); });
  return logits.colwise() - sums.unaryExpr([](double sum) { return std::log(sum); });
}

/// Label smoothing by 1 / (rows + 2), as in Platt (1999). Without it, outputs that separate the classes perfectly would
/// give probabilities of 0 and 1.
Array smoothed_labels(const Matrix& indicators) {
  const double smoothing = 1 / static_cast<double>(indicators.rows() + 2);
  return (1 - smoothing) * indicators.array() + smoothing / static_cast<double>(indicators.cols());
}

/// Multinomial logistic regression with a Gaussian prior. The unknowns are the two factors, then the offsets.
class LinkFit {
 public:
  LinkFit(const Matrix& indicators, const Matrix& outputs, const Vector& weights)
      : targets_(smoothed_labels(indicators)),
        bases_{outputs.array(), floored_logs(outputs)},
        weights_(weights.size() > 0 ? weights : Vector::Ones(outputs.rows())),
        precisions_(Vector::Constant(2 + outputs.cols(), offset_precision)),
        start_(Vector::Unit(precisions_.size(), 1)) {
    precisions_.head(2) << 1e-3, 1;
  }

  /// Newton's method with a backtracking line search.
  [[nodiscard]] Vector solve() const {
    Vector at = start_;
    double loss = loss_at(at);
    for (int iteration = 0; iteration < 50; ++iteration) {
      Vector step = newton_step(at);
      double next = loss_at(at + step);
      for (int halving = 0; halving < 30 && !(next <= loss); ++halving) next = loss_at(at + (step /= 2));
      if (!(next <= loss)) break;
      at += step;
      if (std::exchange(loss, next) - next < 1e-4) break;
    }
    return at;
  }

 private:
  static constexpr double offset_precision = 10;

  [[nodiscard]] Array logs_at(const Vector& at) const {
    return log_softmax((at[0] * bases_[0] + at[1] * bases_[1]).rowwise() + at.tail(at.size() - 2).transpose().array());
  }

  /// Infinite where a higher output would lower the probability.
  [[nodiscard]] double loss_at(const Vector& at) const {
    if (at[0] < 0 || at[1] < 0) return HUGE_VAL;
    return precisions_.dot((at - start_).cwiseAbs2()) / 2 -
           weights_.dot((targets_ * logs_at(at)).rowwise().sum().matrix());
  }

  [[nodiscard]] Vector newton_step(const Vector& at) const {
    const Array p = logs_at(at).exp();
    const Array weighted = p.colwise() * weights_.array();
    const Array errors = (p - targets_).colwise() * weights_.array();
    const Eigen::Index classes = p.cols();
    Vector gradient = precisions_.cwiseProduct(at - start_);
    Matrix hessian = precisions_.asDiagonal();
    gradient.tail(classes) += errors.colwise().sum().matrix().transpose();
    hessian.bottomRightCorner(classes, classes) -= weighted.matrix().transpose().lazyProduct(p.matrix());
    hessian.diagonal().tail(classes) += weighted.colwise().sum().matrix().transpose();
    std::array<Array, 2> centred;
    for (int k = 0; k < 2; ++k) {
      centred[k] = bases_[k].colwise() - (p * bases_[k]).rowwise().sum().eval();
      gradient[k] += (errors * bases_[k]).sum();
      hessian.col(k).tail(classes) = (weighted * centred[k]).colwise().sum().transpose();
      for (int j = 0; j <= k; ++j) hessian(k, j) += (weighted * centred[k] * centred[j]).sum();
    }
    Vector step = -hessian.ldlt().solve(gradient);
    for (int k = 0; k < 2; ++k) {
      if (at[k] + step[k] >= 0) continue;
      // The step would make this factor negative. A stiff penalty pins it at 0, and the step is solved again.
      const double stiff = 1e9 * hessian(k, k);
      hessian(k, k) += stiff;
      gradient[k] += stiff * at[k];
      step = -hessian.ldlt().solve(gradient);
    }
    step.head(2) = step.head(2).cwiseMax(-at.head(2));
    return step;
  }

  Array targets_;
  std::array<Array, 2> bases_;
  Vector weights_;
  Vector precisions_;
  Vector start_;
};

}  // namespace

Matrix Link::probabilities(const Matrix& outputs) const {
  const Array logits =
      (linear * outputs.array() + logarithmic * floored_logs(outputs)).rowwise() + offsets.transpose().array();
  return log_softmax(logits).unaryExpr([](double log) { return std::exp(log); });
}

Link fit_link(const Matrix& indicators, const Matrix& outputs, const Vector& weights) {
  if (outputs.rows() == 0) return {.offsets = Vector::Zero(outputs.cols())};
  const Vector best = LinkFit(indicators, outputs, weights).solve();
  return {best[0], best[1], best.tail(outputs.cols())};
}

// The loss is convex in the inverse temperature, and its slope is concave, so Newton's steps from 0 rise to the
// minimum.
TemperedLoss::TemperedLoss(const Matrix& indicators, const Matrix& outputs) {
  const Array targets = smoothed_labels(indicators);
  const Array f = outputs.array().colwise() - outputs.rowwise().maxCoeff().array().eval();
  const double expected = (targets * f).sum();
  double inverse = 0;
  Array p = Array::Ones(f.rows(), f.cols());
  Eigen::ArrayXd sums;
  for (int iteration = 0;; ++iteration) {
    sums = p.rowwise().sum();
    p.colwise() /= sums;
    const Eigen::ArrayXd means = (p * f).rowwise().sum();
    const double gain = expected - means.sum();
    const double step = gain / ((p * f.square()).sum() - means.square().sum());
    if (iteration == 30 || !std::isfinite(step) || inverse + step < 0 || step * gain < 1e-9) break;
    inverse += step;
    p = (inverse * f).exp();
  }
  by_row = sums.log() - inverse * (targets * f).rowwise().sum();
  slopes = inverse * (p - targets) / static_cast<double>(f.rows());
}

Indices decide(const Matrix& probabilities, const Vector& class_weights) {
  Indices classes(probabilities.rows());
  Vector best = Vector::Constant(probabilities.rows(), -HUGE_VAL);
  for (Eigen::Index j = 0; j < probabilities.cols(); ++j) {
    const double weight = class_weights.size() > 0 ? class_weights[j] : 1;
    for (Eigen::Index i = 0; i < probabilities.rows(); ++i) {
      if (!(weight * probabilities(i, j) > best[i])) continue;
      best[i] = weight * probabilities(i, j);
      classes[i] = j;
    }
  }
  return classes;
}

}  // namespace flockfit::model
