#include "relevance.hpp"

#include <Eigen/LU>
#include <algorithm>
#include <random>

#include "terms.hpp"

namespace feature_weight {
namespace {

constexpr std::size_t most_paths = 24;
/// No new path is begun after this many multiplications.
constexpr double work_allowed = 1e8;
constexpr Index most_terms = 150;
constexpr Index most_terms_to_exchange = 30;

/// Stepwise regression by orthogonal least squares. After each step, a term is exchanged for any that does clearly
/// better in its place: among correlated columns, the best one alone is rarely part of the best few.
class StepwiseFit {
 public:
  StepwiseFit(const Terms& terms, const std::vector<bool>& required, const std::vector<bool>& banned)
      : terms_(terms),
        required_(required),
        banned_(banned),
        chance_fraction_(terms.chance_fraction(terms.count())),
        residual_(terms.target),
        basis_(residual_.rows(), std::clamp<Index>(residual_.rows() / 3, 1, most_terms)),
        along_(terms.values.cols(), basis_.cols()),
        overlaps_(terms.overlaps_with(residual_)),
        lengths_(VectorXd::Ones(overlaps_.rows())) {
    for (Index c = 0; c < terms.columns; ++c) {
      if (required[terms.features[c][0]] && has_room() && is_new(c)) take(c);
    }
    required_terms_ = size();
  }

  /// Stops four subsets after the last step that explained more than chance would.
  Path run(std::size_t room) {
    Path path;
    for (std::size_t convincing = 0; has_room() && path.size() < convincing + 4;) {
      const double before = residual_.squaredNorm();
      const Step step = best_step(overlaps_, lengths_);
      if (step.gain <= 0) break;
      take(step.term);
      while (size() <= most_terms_to_exchange && exchange_one()) {
      }
      const Features features = chosen_features();
      if (features.size() > room) break;
      if (!features.empty() && (path.empty() || features != path.back())) path.push_back(features);
      if (residual_.squaredNorm() < (1 - chance_fraction_) * before) convincing = path.size();
    }
    return path;
  }

  [[nodiscard]] const MatrixXd& residual() const { return residual_; }
  [[nodiscard]] double work() const { return work_; }

 private:
  struct Step {
    Index term = 0;
    double gain = 0;
  };

  [[nodiscard]] Index size() const { return std::ssize(chosen_); }
  [[nodiscard]] bool has_room() const { return size() < basis_.cols() && residual_.squaredNorm() > negligible; }
  [[nodiscard]] bool is_new(Index term) const { return lengths_[term] > negligible && !overlaps_.row(term).isZero(0); }

  [[nodiscard]] Step best_step(const MatrixXd& overlaps, const VectorXd& lengths) const {
    const VectorXd squares = overlaps.rowwise().squaredNorm();
    Step best;
    for (Index t = 0; t < terms_.count(); ++t) {
      if (lengths[t] <= negligible || squares[t] <= best.gain * lengths[t]) continue;
      if (!banned_[terms_.features[t][0]] && !banned_[terms_.features[t][1]]) {
        best = {t, squares[t] / lengths[t]};
      }
    }
    return best;
  }

  [[nodiscard]] Features chosen_features() const {
    Features features;
    for (const Index term : chosen_) {
      for (const std::size_t feature : terms_.features[term]) {
        if (!required_[feature] && std::ranges::count(features, feature) == 0) features.push_back(feature);
      }
    }
    return features;
  }

  void take(Index term) {
    VectorXd direction = terms_.values.col(term);
    // Gram-Schmidt with reorthogonalization, since one pass is inaccurate for a nearly dependent column.
    for (int pass = 0; pass < 2; ++pass) {
      for (Index k = 0; k < size(); ++k) direction -= basis_.col(k).dot(direction) * basis_.col(k);
    }
    basis_.col(size()) = direction.normalized();
    along_.col(size()) = terms_.overlaps_with(basis_.col(size()));
    account_for(size(), -1);
    chosen_.push_back(term);
    work_ += static_cast<double>(terms_.values.size());
  }

  /// Projects a basis vector out of the residual and the terms (sign -1), or adds it back (sign 1).
  void account_for(Index direction, double sign) {
    const Eigen::RowVectorXd explained = sign * basis_.col(direction).transpose() * terms_.target;
    residual_.noalias() += basis_.col(direction) * explained;
    overlaps_.noalias() += along_.col(direction) * explained;
    lengths_ += sign * along_.col(direction).cwiseAbs2();
  }

  /// Replaces one chosen term with a clearly better one. Returns false if there is none.
  bool exchange_one() {
    MatrixXd coordinates(size(), size());
    for (Index k = 0; k < size(); ++k) coordinates.row(k) = along_.row(chosen_[k]).head(size());
    // Column k of the inverse is the direction that is orthogonal to every chosen term but the k-th.
    const MatrixXd own = coordinates.inverse().colwise().normalized();
    for (Index k = required_terms_; k < size(); ++k) {
      const VectorXd freed = along_.leftCols(size()) * own.col(k);
      const Eigen::RowVectorXd lost = (basis_.leftCols(size()) * own.col(k)).transpose() * terms_.target;
      const Step step = best_step(overlaps_ + freed * lost, lengths_ + freed.cwiseAbs2());
      work_ += static_cast<double>(along_.rows() * (size() + 4 * overlaps_.cols()));
      if (!(step.gain - lost.squaredNorm() > chance_fraction_ / 4 * residual_.squaredNorm() + negligible)) continue;
      release(k, own.col(k));
      take(step.term);
      return true;
    }
    return false;
  }

  /// Drops a chosen term. A Householder reflection makes its direction the last basis vector, which is then removed.
  void release(Index position, VectorXd reflector) {
    const Index last = size() - 1;
    reflector[last] += reflector[last] < 0 ? -1 : 1;
    reflector.normalize();
    for (MatrixXd* matrix : {&basis_, &along_}) {
      const VectorXd image = matrix->leftCols(size()) * reflector;
      for (Index k = 0; k <= last; ++k) matrix->col(k) -= 2 * reflector[k] * image;
    }
    account_for(last, 1);
    chosen_.erase(chosen_.begin() + position);
  }

  const Terms& terms_;
  const std::vector<bool>& required_;
  const std::vector<bool>& banned_;
  double chance_fraction_;
  std::vector<Index> chosen_;
  /// How many of the first chosen terms are the linear terms of required features.
  Index required_terms_ = 0;
  MatrixXd residual_;
  /// An orthonormal basis of the chosen terms, and every term's coordinates in it.
  MatrixXd basis_;
  MatrixXd along_;
  /// For each term with the basis projected out: its dot products with the residual, and its squared length.
  MatrixXd overlaps_;
  VectorXd lengths_;
  double work_ = 0;
};

Features rank_alone(const Terms& terms, std::size_t feature_count) {
  const VectorXd squares = terms.overlaps_with(terms.target).rowwise().squaredNorm();
  VectorXd explained = VectorXd::Zero(static_cast<Index>(feature_count));
  for (Index t = 0; t < terms.count(); ++t) {
    for (const std::size_t feature : terms.features[t]) explained[static_cast<Index>(feature)] += squares[t];
  }
  return descending(explained);
}

}  // namespace

Relevance measure_relevance(const flockfit::sdk::EncodingTask& task, const std::vector<bool>& required,
                            std::size_t room) {
  Terms terms(task);
  std::vector<bool> banned(required.size(), false);
  StepwiseFit additive(terms, required, banned);
  additive.run(room);
  terms.add_products(additive.residual());

  Relevance relevance{rank_alone(terms, required.size()), {}};
  std::minstd_rand pattern;  // Always the same numbers: the paths depend on the rows alone.
  double work = 0;
  for (std::size_t attempt = 0; attempt < most_paths && work < work_allowed; ++attempt) {
    StepwiseFit fit(terms, required, banned);
    Path path = fit.run(room);
    if (!path.empty()) relevance.paths.push_back(std::move(path));
    work += fit.work();
    if (task.costs.empty() || attempt % 2 == 1) {
      std::generate(banned.begin(), banned.end(), [&] { return pattern() % 3 == 0; });
    } else {
      const double dearest = task.costs[pattern() % task.costs.size()];
      for (std::size_t f = 0; f < banned.size(); ++f) banned[f] = task.costs[f] > dearest;
    }
  }
  return relevance;
}

}  // namespace feature_weight
