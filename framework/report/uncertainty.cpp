#include "report/uncertainty.hpp"

#include <algorithm>
#include <cmath>

#include "data/clusters.hpp"

namespace flockfit::report {
namespace {

/// The 95% quantile of Student's t, by the expansion of Cornish and Fisher.
double student_quantile(double degrees) {
  return 1.6449 + 1.5238 / degrees + 1.4202 / std::pow(degrees, 2) + 0.983 / std::pow(degrees, 3);
}

/// The jackknife's standard error of log(sum of a / sum of b), leaving out one cluster at a time.
double log_ratio_error(const Vector& a, const Vector& b) {
  const Eigen::ArrayXd logs = ((a.sum() - a.array()) / (b.sum() - b.array())).log();
  return std::sqrt((logs - logs.mean()).square().mean() * static_cast<double>(a.size() - 1));
}

/// Wilson's score interval, at the effective sample size that the variance between clusters implies.
Uncertainty::Limits rate_limits(const Vector& wrong, const Vector& sizes, double quantile) {
  const double rate = wrong.sum() / sizes.sum();
  const double variance = (wrong - rate * sizes).squaredNorm() / std::pow(sizes.sum(), 2);
  const double rows =
      variance > 0 ? std::min(rate * (1 - rate) / variance, sizes.sum()) : static_cast<double>(sizes.size());
  const double pull = quantile * quantile / rows;
  const double reach = std::sqrt(pull * rate * (1 - rate) + pull * pull / 4);
  return {std::max((rate + pull / 2 - reach) / (1 + pull), 0.0), (rate + pull / 2 + reach) / (1 + pull)};
}

}  // namespace

std::optional<Uncertainty> uncertainty_of(const data::Samples& test, bool ordered, const Vector& losses) {
  const Indices clusters = data::clusters_of(test, ordered);
  const std::size_t count = data::cluster_count(clusters);
  if (count < 3) return std::nullopt;
  const Vector sums = data::cluster_sums(losses, clusters);
  const Vector sizes = data::cluster_sums(Vector::Ones(losses.size()), clusters);
  const double quantile = student_quantile(static_cast<double>(count - 1));
  if (test.has_classes()) {
    const Uncertainty::Limits rate = rate_limits(sums, sizes, quantile);
    return Uncertainty{.headline = rate, .is_large = rate.high - rate.low > 0.04};
  }
  const double rmse = std::sqrt(losses.mean());
  const double factor = std::exp(quantile * log_ratio_error(sums, sizes) / 2);
  if (!std::isfinite(rmse * factor)) return std::nullopt;
  const Vector actual = test.actual();
  const Vector spreads = data::cluster_sums((actual.array() - actual.mean()).square(), clusters);
  const double unexplained = sums.sum() / spreads.sum();
  const double ratio_factor = std::exp(quantile * log_ratio_error(sums, spreads));
  return Uncertainty{.headline = {rmse / factor, rmse * factor},
                     .r2 = {1 - unexplained * ratio_factor, 1 - unexplained / ratio_factor},
                     .is_large = factor > 1.1};
}

}  // namespace flockfit::report
