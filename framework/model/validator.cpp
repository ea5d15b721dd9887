#include "model/validator.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "model/robust/outliers.hpp"
#include "model/validation/splits.hpp"

namespace flockfit::model {

struct Validator::State {
  State(const Design& given_design, const data::Samples& given_samples, data::Validation given_validation,
        std::vector<Metric> given_metrics)
      : design(given_design),
        samples(given_samples),
        validation(std::move(given_validation)),
        metrics(std::move(given_metrics)),
        trusted(without_outliers(design, samples, validation)),
        splits(design, trusted ? trusted->samples : samples, trusted ? trusted->validation : validation, metrics) {}

  [[nodiscard]] Score score(const Candidate& candidate, bool with_gradient) const;

  const Design& design;
  const data::Samples& samples;
  const data::Validation validation;
  const std::vector<Metric> metrics;
  const std::optional<Trusted> trusted;
  const Splits splits;
};

Score Validator::State::score(const Candidate& candidate, bool with_gradient) const {
  const Setting setting(design, candidate);
  const std::vector<Outcome> outcomes = splits.score(setting, with_gradient);
  Score failed{.values = std::vector<double>(metrics.size(), std::numeric_limits<double>::infinity()),
               .gradient = std::vector<double>(with_gradient ? design.parameters.size() : 0)};
  Score result{.gradient = failed.gradient};
  for (std::size_t m = 0; m < metrics.size(); ++m) {
    // A split has no value for a metric that is another split's task, nor a MAPE if its targets are all zero.
    std::vector<const Outcome*> counted;
    for (const Outcome& outcome : outcomes) {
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

Validator::Validator(const Design& design, const data::Samples& samples, data::Validation validation,
                     std::vector<Metric> metrics)
    : state_(std::make_unique<State>(design, samples, std::move(validation), std::move(metrics))) {
  if (std::ranges::count(state_->metrics, Metric::mape) > 0 && samples.actual().isZero(0)) {
    throw InputError(
        R"(the objective "mape" leaves out rows whose target is zero, and that is all of them; use "mae")");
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
  const State& state = *state_;
  if (std::ranges::all_of(state.metrics, [](Metric metric) { return metric == Metric::evidence; })) {
    return Validator(state.design, state.samples, state.validation, {Metric::mse}).residuals(candidate);
  }
  Vector residuals = Vector::Constant(state.samples.size(), std::numeric_limits<double>::quiet_NaN());
  const std::vector<Outcome> outcomes = state.splits.score(Setting(state.design, candidate), false);
  for (std::size_t k = 0; k < outcomes.size(); ++k) {
    if (outcomes[k].residuals.size() == 0) continue;
    const Indices& rows = state.splits.rows_of_outcome(k);
    residuals(state.trusted ? data::picked(state.trusted->kept, rows) : rows) = outcomes[k].residuals;
  }
  return residuals;
}

}  // namespace flockfit::model
