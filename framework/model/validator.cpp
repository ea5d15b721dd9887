#include "model/validator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "model/exact/pool.hpp"
#include "model/exact/split_scorer.hpp"
#include "model/memory.hpp"

namespace flockfit::model {
namespace {

/// How a validator spends its memory. It follows from the sizes and the budget alone, never from the machine.
struct MemoryPlan {
  bool keeps_distances = false;
  std::size_t scorers = 1;
};

MemoryPlan plan_memory(const Design& design, const data::Samples& samples, const std::vector<data::Fold>& folds) {
  // With fewer columns, computing a distance is quicker than fetching it.
  constexpr Eigen::Index fewest_columns = 16;
  const double table = static_cast<double>(samples.x.size()) * sizeof(double);
  double shared = 0;
  double distances = 0;
  double each = 0;
  for (const data::Fold& fold : folds) {
    shared += table;
    distances += triangle_bytes(fold.train.size() + fold.held.size());
    each = std::max(each, table + SplitScorer::bytes_for(fold));
  }
  require_memory(design.options, shared + each, "validation", samples.size());
  const double spare = budget_bytes(design.options) - shared;
  const bool keeps =
      design.kernel->has_distances() && samples.x.cols() >= fewest_columns && distances + 2 * each <= spare;
  return {keeps, static_cast<std::size_t>(std::clamp((spare - (keeps ? distances : 0)) / each, 1.0, 1e6))};
}

/// The validation's folds if a metric needs them, and then all rows as one fold if a metric needs that.
std::vector<data::Fold> folds_to_fit(const data::Validation& validation, const std::vector<Metric>& metrics,
                                     std::size_t rows) {
  const auto evidences = static_cast<std::size_t>(std::ranges::count(metrics, Metric::evidence));
  std::vector<data::Fold> folds;
  if (evidences < metrics.size()) folds = validation.folds;
  if (evidences > 0 || folds.empty()) folds.push_back({.train = data::positions(0, rows)});
  return folds;
}

}  // namespace

struct Validator::State {
  State(const Design& given_design, const data::Samples& given_samples, data::Validation given_validation,
        std::vector<Metric> given_metrics)
      : design(given_design),
        samples(given_samples),
        validation(std::move(given_validation)),
        metrics(std::move(given_metrics)),
        actual(samples.actual()) {
    std::vector<data::Fold> folds = folds_to_fit(validation, metrics, samples.size());
    const MemoryPlan plan = plan_memory(design, samples, folds);
    scorers.emplace(plan.scorers);
    const data::Scaling common =
        validation.scale_per_fold ? data::Scaling() : data::learn_scaling(design.scale, samples.x);
    splits.resize(folds.size());
    parallel_for(folds.size(), [&](std::size_t k) {
      const data::Scaling scaling =
          validation.scale_per_fold ? data::learn_scaling(design.scale, samples.x(folds[k].train, Eigen::indexing::all))
                                    : common;
      splits[k] = std::make_unique<Split>(samples, std::move(folds[k]), scaling, plan.keeps_distances);
    });
  }

  /// An outcome for each split, or none at all if one cannot be solved.
  [[nodiscard]] std::vector<Outcome> outcomes(const Setting& setting, bool with_gradient) {
    if (setting.columns.empty()) return {};
    const BoundKernel kernel(*design.kernel, setting.values);
    const Request request{kernel, setting, metrics, actual, validation.folds.empty(), with_gradient};
    std::vector<Outcome> all(splits.size());
    // Later folds of a rolling validation are larger, and threads end together if those go first.
    parallel_for(splits.size(), [&](std::size_t step) {
      const std::size_t k = splits.size() - 1 - step;
      all[k] = scorers->borrow()->score(*splits[k], request);
    });
    return std::ranges::all_of(all, &Outcome::solved) ? all : std::vector<Outcome>();
  }

  [[nodiscard]] Score score(const Candidate& candidate, bool with_gradient) {
    const Setting setting(design, candidate);
    const std::vector<Outcome> all = outcomes(setting, with_gradient);
    Score failed{.values = std::vector<double>(metrics.size(), std::numeric_limits<double>::infinity()),
                 .gradient = std::vector<double>(with_gradient ? design.parameters.size() : 0)};
    Score result{.gradient = failed.gradient};
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      // A split has no value for a metric that is another split's task, nor a MAPE if its targets are all zero.
      std::vector<const Outcome*> counted;
      for (const Outcome& outcome : all) {
        if (!std::isnan(outcome.values[m])) counted.push_back(&outcome);
      }
      const Vector values = Vector::NullaryExpr(counted.size(), [&](Eigen::Index k) { return counted[k]->values[m]; });
      if (counted.empty() || !values.allFinite()) return failed;
      result.values.push_back(values.mean());
      if (m > 0) continue;
      result.standard_error = counted.size() == 1 ? counted.front()->standard_error : standard_error(values);
      for (const Outcome* outcome : counted) {
        if (!outcome->gradient.allFinite()) return failed;
        for (Eigen::Index k = 0; k < outcome->gradient.size(); ++k) {
          result.gradient[setting.sources[k]] += outcome->gradient[k] / static_cast<double>(counted.size());
        }
      }
    }
    return result;
  }

  const Design& design;
  const data::Samples& samples;
  const data::Validation validation;
  const std::vector<Metric> metrics;
  const Vector actual;
  std::vector<std::unique_ptr<const Split>> splits;
  std::optional<LendingPool<SplitScorer>> scorers;
};

Validator::Validator(const Design& design, const data::Samples& samples, data::Validation validation,
                     std::vector<Metric> metrics)
    : state_(std::make_unique<State>(design, samples, std::move(validation), std::move(metrics))) {
  if (std::ranges::count(state_->metrics, Metric::mape) > 0 && state_->actual.isZero(0)) {
    throw InputError(
        "the objective \"mape\" leaves out rows whose target is zero, and that is all of them; use \"mae\"");
  }
}

Validator::~Validator() = default;

const data::Validation& Validator::validation() const {
  return state_->validation;
}

Score Validator::score(const Candidate& candidate) const {
  return state_->score(candidate, false);
}

bool Validator::has_gradient() const {
  return state_->design.kernel->has_gradient();
}

Score Validator::score_with_gradient(const Candidate& candidate) const {
  return state_->score(candidate, true);
}

Vector Validator::residuals(const Candidate& candidate) const {
  State& state = *state_;
  if (std::ranges::all_of(state.metrics, [](Metric metric) { return metric == Metric::evidence; })) {
    return Validator(state.design, state.samples, state.validation, {Metric::mse}).residuals(candidate);
  }
  Vector residuals = Vector::Constant(state.samples.size(), std::numeric_limits<double>::quiet_NaN());
  const std::vector<Outcome> all = state.outcomes(Setting(state.design, candidate), false);
  for (std::size_t k = 0; k < all.size(); ++k) {
    const data::Fold& fold = state.splits[k]->fold;
    if (all[k].residuals.size() > 0) residuals(fold.held.empty() ? fold.train : fold.held) = all[k].residuals;
  }
  return residuals;
}

}  // namespace flockfit::model
