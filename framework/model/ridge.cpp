#include "model/ridge.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "data/folds.hpp"
#include "data/scaling.hpp"
#include "numerics/cholesky.hpp"
#include "numerics/products.hpp"
#include "solve/dense.hpp"

namespace flockfit::model {
namespace {

/// The system's size is the smaller of the rows and the columns. This keeps it within 1,000, and cheap to form.
std::size_t affordable_ridge_rows(std::size_t columns) {
  constexpr std::size_t largest_system = 1000;
  if (columns > largest_system) return largest_system;
  return std::clamp<std::size_t>(1'000'000'000 / (columns * columns + 1), 4000, 20'000);
}

struct RidgeFit {
  Matrix weights;
  /// The generalized cross-validation score, up to a factor (Golub, Heath and Wahba 1979).
  double score = std::numeric_limits<double>::infinity();
};

/// Centred features Z and targets. The system is Z'Z, or ZZ' if that is smaller.
class RidgeSystem {
 public:
  RidgeSystem(const Matrix& z, const Matrix& y) : z_(z), y_(y), wide_(z.cols() > z.rows()) {
    numerics::Panels<double> packed;
    wide_ ? solve::pack(z, packed) : solve::pack(z.transpose(), packed);
    gram_.reshape(numerics::Shape::lower, packed.rows(), packed.rows());
    gram_.set_zero();
    numerics::add_product(gram_, packed, packed, solve::loop_for(packed.rows()));
  }

  [[nodiscard]] RidgeFit fit(double penalty) const {
    const std::size_t size = gram_.rows();
    numerics::Panels<double> factor(numerics::Shape::lower, size, size);
    std::ranges::copy(gram_.entries(), factor.entries().begin());
    if (!solve::factorize_ridge(factor, penalty)) return {};
    const Matrix solution = solve::cholesky_solve(factor, wide_ ? y_ : Matrix(z_.transpose().lazyProduct(y_)));
    Vector inverse_diagonal(size);
    numerics::invert_diagonal(factor, solve::span_of(inverse_diagonal), solve::loop_for(size));

    // The mean takes one degree of freedom, and the weights take the trace of the hat matrix. One more is
    // set aside, since otherwise a fit that all but interpolates often scores best by chance.
    const double freedom =
        static_cast<double>(z_.rows()) - 2 - static_cast<double>(size) + penalty * inverse_diagonal.sum();
    if (freedom <= 0) return {};
    const Matrix residuals = wide_ ? Matrix(penalty * solution) : Matrix(y_ - z_.lazyProduct(solution));
    return {wide_ ? Matrix(z_.transpose().lazyProduct(solution)) : solution,
            residuals.squaredNorm() / (freedom * freedom)};
  }

 private:
  const Matrix& z_;
  const Matrix& y_;
  bool wide_;
  numerics::Panels<double> gram_;
};

}  // namespace

Matrix ridge_predictions(const data::Samples& train, const Matrix& x, std::uint64_t seed) {
  const Indices rows = data::subsample(train.size(), affordable_ridge_rows(train.x.cols()), seed);
  Matrix z = train.x(rows, Eigen::indexing::all);
  const data::Scaling scaling = data::learn_scaling(Scale::standard, z);
  z = data::scaled(scaling, z);
  const Vector means = z.colwise().mean();
  z.rowwise() -= means.transpose();
  const Eigen::RowVectorXd mean = train.y(rows, Eigen::indexing::all).colwise().mean();
  const Matrix y = train.y(rows, Eigen::indexing::all).rowwise() - mean;

  const RidgeSystem system(z, y);
  // The penalties are multiples of the system's mean eigenvalue.
  const auto typical = static_cast<double>(std::max(z.rows(), z.cols()));
  RidgeFit best{Matrix::Zero(z.cols(), y.cols())};
  for (const double share : {100.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4, 1e-6}) {
    if (RidgeFit fit = system.fit(share * typical); fit.score < best.score) best = std::move(fit);
  }
  return Matrix(data::scaled(scaling, x).lazyProduct(best.weights)).rowwise() +
         Eigen::RowVectorXd(mean - means.transpose().lazyProduct(best.weights));
}

}  // namespace flockfit::model
