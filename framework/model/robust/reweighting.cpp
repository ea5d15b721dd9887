#include "model/robust/reweighting.hpp"

#include <cmath>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "base/denormals.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "model/robust/weights.hpp"
#include "model/training.hpp"
#include "solve/dual_solver.hpp"

namespace flockfit::model {
namespace {

/// A long table is reweighted in interleaved batches, which keeps the cost linear.
constexpr std::size_t pilot_batch_rows = 800;
constexpr std::size_t final_batch_rows = 2500;

/// Enough rows for their median error to withstand a few outliers.
constexpr std::size_t neighbourhood_rows = 21;

std::vector<Indices> interleaved_batches(std::size_t rows, std::size_t most) {
  std::vector<Indices> batches((rows + most - 1) / most);
  for (std::size_t row = 0; row < rows; ++row) batches[row % batches.size()].push_back(row);
  return batches;
}

/// A batch of scaled rows with their targets, and their standardized residuals in the latest fit.
class WeightedBatch {
 public:
  WeightedBatch(const Matrix& centres, const Vector& y, const Vector& sizes, const Indices& rows)
      : x_(centres(rows, Eigen::indexing::all)),
        y_(y(rows)),
        sizes_(sizes(rows)),
        variances_(Eigen::ArrayXd::Zero(rows.size())),
        neighbourhoods_(rows.size()) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      neighbourhoods_[row] = neighbourhood(x_, row, neighbourhood_rows);
  }

  [[nodiscard]] double evidence(const Term& term) {
    return fit(term, Robust::hampel) ? fit_.evidence().loss() : std::numeric_limits<double>::infinity();
  }

  /// Fits and weighs in turn until the weights converge. The first fit ignores the rows that already look wrong.
  void iterate(const Term& term, Robust rule) {
    constexpr int most_passes = 8;
    Robust current = Robust::hampel;
    for (int pass = 0; pass < most_passes && fit(term, current); ++pass) {
      const Eigen::ArrayXd totals = fit_.last_precisions(y_.size()).cwiseInverse();
      const Eigen::ArrayXd errors = fit_.solution().alpha.col(0).array() * totals;
      variances_ = (term.gamma * (totals - ridge_.array())).max(0);
      const Vector before = robust_weights(std::exchange(current, rule), sizes_);
      sizes_ = relative_sizes(errors, y_, 1 + variances_, neighbourhoods_);
      if ((robust_weights(rule, sizes_) - before).cwiseAbs().maxCoeff() < 0.05) break;
    }
  }

  /// In a model that interpolates, a few outliers at full weight make every error large, which masks them. So the
  /// weights are found at a lower gamma, if that predicts the rows clearly better.
  [[nodiscard]] double gamma_for_weighing(Term term) {
    constexpr int most_steps = 6;
    double chosen = term.gamma;
    double best = typical_error(term);
    for (int step = 0; step < most_steps; ++step) {
      term.gamma /= 100;
      const double error = typical_error(term);
      if (error > 1.2 * best) break;
      if (!(error < 0.95 * best)) continue;
      chosen = term.gamma;
      best = error;
    }
    return chosen;
  }

  /// Gives the outliers no weight at all, since a model that interpolates follows even a row of small weight.
  void ignore_outliers() { sizes_ = (sizes_.array() > outlier_scales).select(sizes_.cwiseMax(ignored_scales), sizes_); }

  // Row i of the system is f(x_i) + ridge_i alpha_i = y_i, so a smaller ridge goes with a target closer to f.
  [[nodiscard]] Vector equivalent_targets(const Term& term, Robust rule) {
    if (!fit(term, rule)) return y_;
    return y_.array() - fit_.solution().alpha.col(0).array() * (ridge_.array() - 1 / term.gamma);
  }

  [[nodiscard]] const Vector& sizes() const { return sizes_; }

 private:
  /// The mean absolute leave-one-out error, with each error capped at the targets' scale.
  double typical_error(const Term& term) {
    if (!fit(term, Robust::hampel)) return std::numeric_limits<double>::infinity();
    const Vector errors = fit_.solution().alpha.col(0).cwiseQuotient(fit_.last_precisions(y_.size()));
    return errors.cwiseAbs().cwiseMin(target_scale(y_)).mean();
  }

  // A weight divides the variance of a row's whole error, not of its noise alone. Otherwise a model with little noise
  // would follow an outlier even at a small weight.
  bool fit(const Term& term, Robust rule) {
    constexpr double widest = 1e12;
    const solve::BoundKernel kernel(*term.kernel, term.values);
    ridge_ = ((1 + variances_) / robust_weights(rule, sizes_).array() - variances_).min(widest) / term.gamma;
    return fit_.fit({kernel, solve::rows_of(x_), solve::rows_of(x_)}, ridge_, y_);
  }

  Matrix x_;
  Vector y_;
  Vector sizes_;
  /// The variance of each row's leave-one-out prediction, as a multiple of the noise variance.
  Eigen::ArrayXd variances_;
  std::vector<Indices> neighbourhoods_;
  Vector ridge_;
  solve::DualSolver fit_;
};

struct Pilot {
  std::shared_ptr<const host::Kernel> kernel;
  std::size_t columns;
  double gamma = 10;
  double width = std::sqrt(static_cast<double>(columns));

  [[nodiscard]] Term term() const {
    Term term{.kernel = kernel, .gamma = gamma};
    for (const host::Parameter& parameter : kernel->parameters()) {
      term.values.emplace_back(parameter.has(FLOCKFIT_PER_FEATURE) ? columns : 1,
                               parameter.has(FLOCKFIT_WIDTH) ? width : parameter.start);
    }
    return term;
  }
};

/// Coordinate descent on the evidence over gamma and the width, with a long step and then a short one.
void tune_pilot(Pilot& pilot, WeightedBatch& batch) {
  double best = batch.evidence(pilot.term());
  const auto walk = [&](double& value, double factor, double limit) {
    const double start = value;
    for (double kept = value;; kept = value) {
      value *= factor;
      const double evidence = std::abs(std::log10(value)) <= limit ? batch.evidence(pilot.term()) : best;
      if (!(evidence < best - 1e-4)) return (value = kept) != start;
      best = evidence;
    }
  };
  for (const double stride : {2.0, 1.3}) {
    const double gamma_stride = std::pow(stride, 3);
    if (!walk(pilot.width, 1 / stride, 3)) walk(pilot.width, stride, 3);
    if (!walk(pilot.gamma, gamma_stride, 6)) walk(pilot.gamma, 1 / gamma_stride, 6);
  }
}

Vector pilot_sizes(const std::shared_ptr<const host::Kernel>& kernel, const Matrix& unscaled, const Vector& y) {
  constexpr int rounds = 3;
  const FlushedDenormals flushed;
  const Matrix x = data::scaled(data::learn_scaling(Scale::standard, unscaled), unscaled);
  Pilot pilot{kernel, static_cast<std::size_t>(x.cols())};
  Vector sizes = relative_sizes(y);
  const std::vector<Indices> batches = interleaved_batches(y.size(), pilot_batch_rows);
  WeightedBatch first(x, y, sizes, batches.front());
  for (int round = 0; round < rounds; ++round) {
    tune_pilot(pilot, first);
    first.iterate(pilot.term(), Robust::hampel);
  }
  sizes(batches.front()) = first.sizes();
  parallel_for(batches.size() - 1, [&](std::size_t k) {
    WeightedBatch batch(x, y, sizes, batches[k + 1]);
    batch.iterate(pilot.term(), Robust::hampel);
    sizes(batches[k + 1]) = batch.sizes();
  });
  return sizes;
}

}  // namespace

const Vector& Screen::sizes(const data::Samples& samples, Eigen::Index target) const {
  const Vector y = samples.y.col(target);
  const auto numbers = [](const auto& matrix) { return std::span<const double>(matrix.data(), matrix.size()); };
  const std::uint64_t key = Hash().add(numbers(samples.x)).add(numbers(y)).value();
  const std::scoped_lock lock(mutex_);
  if (!sizes_.contains(key)) sizes_.emplace(key, pilot_sizes(kernel_, samples.x, y));
  return sizes_.at(key);
}

Reweighted reweight(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  Term term = untrained(design, candidate, samples);
  const Matrix centres = std::exchange(term.centres, {});
  Reweighted result{samples.y, Vector::Zero(samples.size())};
  const std::vector<Indices> batches = interleaved_batches(
      samples.size(), samples.size() <= most_exact_rows(design.options) ? final_batch_rows : pilot_batch_rows);
  for (Eigen::Index target = 0; target < samples.y.cols(); ++target) {
    const Vector y = samples.y.col(target);
    const Vector& sizes = design.screen->sizes(samples, target);
    parallel_for(batches.size(), [&](std::size_t k) {
      WeightedBatch batch(centres, y, sizes, batches[k]);
      // The candidate was tuned without the pilot's outliers. They return only if it predicts them well.
      batch.ignore_outliers();
      Term weigher = term;
      weigher.gamma = batch.gamma_for_weighing(term);
      batch.iterate(weigher, design.options.robust);
      if (weigher.gamma < term.gamma) batch.ignore_outliers();
      result.y.col(target)(batches[k]) = batch.equivalent_targets(term, design.options.robust);
      result.sizes(batches[k]) = result.sizes(batches[k]).cwiseMax(batch.sizes());
    });
  }
  return result;
}

}  // namespace flockfit::model
