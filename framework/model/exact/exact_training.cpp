#include "model/exact/exact_training.hpp"

#include <algorithm>
#include <limits>
#include <type_traits>

#include "base/denormals.hpp"
#include "base/error.hpp"
#include "data/groups.hpp"
#include "model/exact/primal_fit.hpp"
#include "model/memory.hpp"
#include "model/validation/plan.hpp"
#include "model/validator.hpp"

namespace flockfit::model {
namespace {

/// More residuals than this would calibrate an interval no better.
constexpr std::size_t enough_residuals = 2000;

/// The primal form holds its features three times over, and must not need more memory than the dual's triangle.
bool trains_in_primal(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  const Setting setting(design, candidate);
  return BoundKernel(*design.kernel, setting.values).prefers_primal(samples.size() / 3, setting.columns.size());
}

template <class Fit>
Term fit_samples(const Design& design, const Candidate& candidate, const data::Samples& samples, Fit& fit) {
  require_memory(design.options, triangle_bytes(samples.size()), "exact training", samples.size());
  Term regressor = untrained(design, candidate, samples);
  const BoundKernel kernel(*regressor.kernel, regressor.values);
  const flockfit_rows rows = rows_of(regressor.centres);
  if (!fit.fit({kernel, rows, rows}, regressor.gamma, samples.y)) refuse_unsolvable(regressor);
  if constexpr (std::is_same_v<Fit, PrimalFit>) fit.refine();
  regressor.alpha = fit.solution().alpha;
  regressor.bias.setConstant(1, fit.solution().bias);
  return regressor;
}

/// Each fold's model is a corner of the factor.
Trained train_in_time_order(const Design& design, const Candidate& candidate, const data::Samples& samples,
                            const data::Validation& validation) {
  DualFit fit;
  Trained trained{.regressor = fit_samples(design, candidate, samples, fit),
                  .residuals = Vector::Constant(samples.size(), std::numeric_limits<double>::quiet_NaN())};
  for (const data::Fold& fold : validation.folds) {
    const Vector residuals = samples.y - fit.predict_from_first(fold.train.size());
    trained.residuals(fold.held) = residuals(fold.held);
  }
  return trained;
}

/// Leaving out one row would leave its group in, so folds are refitted.
Trained train_in_groups(const Design& design, const Candidate& candidate, const data::Samples& samples,
                        data::Validation validation) {
  const std::size_t needed = enough_residuals / validation.folds.front().held.size() + 1;
  validation.folds.resize(std::min(validation.folds.size(), needed));
  Trained trained{.regressor = solve_exactly(design, candidate, samples)};
  trained.residuals = Validator(design, samples, std::move(validation), {Metric::mse}).residuals(candidate);
  return trained;
}

/// With a short feature map, refitting each fold or leaving out each row takes time in proportion to the rows.
Trained train_in_primal(const Design& design, const Candidate& candidate, const data::Samples& samples,
                        const data::Validation& validation, bool by_folds) {
  PrimalFit fit;
  Trained trained{.regressor = fit_samples(design, candidate, samples, fit)};
  trained.residuals =
      by_folds ? Validator(design, samples, validation, {Metric::mse}).residuals(candidate) : fit.leave_one_out();
  return trained;
}

/// Leave-one-out residuals of the factor's last rows cost little, so a random sample of rows is put there.
Trained train_in_any_order(const Design& design, const Candidate& candidate, const data::Samples& samples,
                           std::uint64_t seed) {
  // The rest of its group would give any other row away.
  const Indices lone = samples.groups.empty() ? data::positions(0, samples.size()) : data::lone_rows(samples.groups);
  const Indices last = data::picked(lone, data::subsample({.y = Vector::Zero(lone.size())}, enough_residuals, seed));
  Indices order = data::positions(0, samples.size());
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t row) { return !std::ranges::binary_search(last, row); });
  DualFit fit;
  Trained trained{.regressor = fit_samples(design, candidate, samples.subset(order), fit),
                  .residuals = Vector::Constant(samples.size(), std::numeric_limits<double>::quiet_NaN())};
  Term& regressor = trained.regressor;
  trained.residuals(last) = regressor.alpha.col(0).tail(last.size()).cwiseQuotient(fit.last_precisions(last.size()));
  regressor.alpha(order, Eigen::indexing::all) = Matrix(regressor.alpha);
  regressor.centres(order, Eigen::indexing::all) = Matrix(regressor.centres);
  return trained;
}

}  // namespace

Trained train_with_residuals(const Design& design, const Candidate& candidate, const data::Samples& samples,
                             const data::Validation& validation, std::uint64_t seed) {
  const FlushedDenormals flushed;
  const bool in_time_order = train_on_first_rows(validation.folds);
  const bool in_groups =
      !validation.folds.empty() && (!data::are_mostly_alone(samples.groups) || !samples.times.empty());
  if (trains_in_primal(design, candidate, samples)) {
    return train_in_primal(design, candidate, samples, validation, in_time_order || in_groups);
  }
  if (in_time_order) return train_in_time_order(design, candidate, samples, validation);
  if (in_groups) return train_in_groups(design, candidate, samples, validation);
  return train_in_any_order(design, candidate, samples, seed);
}

Term solve_exactly(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  const FlushedDenormals flushed;
  if (PrimalFit fit; trains_in_primal(design, candidate, samples)) return fit_samples(design, candidate, samples, fit);
  DualFit fit;
  return fit_samples(design, candidate, samples, fit);
}

void refuse_unsolvable(const Term& regressor) {
  const flockfit_rows rows = rows_of(regressor.centres);
  BoundKernel(*regressor.kernel, regressor.values).require_numbers(rows, rows);
  throw Failure("the system of {} rows cannot be solved with {} and gamma = {}; lower gamma, or scale the features",
                rows.count, regressor.kernel->configured().title(), regressor.gamma);
}

}  // namespace flockfit::model
