#include "model/training.hpp"

#include "model/exact/exact_training.hpp"
#include "model/large/large_training.hpp"
#include "model/robust/outliers.hpp"
#include "model/robust/reweighting.hpp"

namespace flockfit::model {
namespace {

Trained train_at_full_weight(const Design& design, const Candidate& candidate, const data::Samples& samples,
                             const data::Validation& validation, std::uint64_t seed) {
  Trained trained = is_exact_affordable(design, samples)
                        ? train_with_residuals(design, candidate, samples, validation, seed)
                        : train_approximately(design, candidate, samples, validation, seed);
  trained.fitted = trained.regressor.predict(kept_columns(design, candidate, samples.x));
  return trained;
}

}  // namespace

Trained train(const Design& design, const Candidate& candidate, const data::Samples& samples,
              const data::Validation& validation, std::uint64_t seed) {
  if (design.options.robust == Robust::none) {
    Trained trained = train_at_full_weight(design, candidate, samples, validation, seed);
    hint_at_outliers(samples, trained.residuals, trained.warnings);
    return trained;
  }
  const Reweighted reweighted = reweight(design, candidate, samples);
  data::Samples cleaned = samples;
  cleaned.y = reweighted.y;
  Design plain = design;
  plain.options.robust = Robust::none;
  Trained trained = train_at_full_weight(plain, candidate, cleaned, validation, seed);
  // Intervals must cover rows like the real ones, outliers and all.
  trained.residuals += samples.y - cleaned.y;
  report_outliers(samples, reweighted.sizes, trained.warnings);
  return trained;
}

Term train_exactly(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  if (design.options.robust == Robust::none) return solve_exactly(design, candidate, samples);
  data::Samples cleaned = samples;
  cleaned.y = reweight(design, candidate, samples).y;
  return solve_exactly(design, candidate, cleaned);
}

Term untrained(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  Setting setting(design, candidate);
  const Matrix x = kept_columns(design, candidate, samples.x);
  Term regressor{.kernel = design.kernel,
                 .gamma = setting.gamma,
                 .values = std::move(setting.values),
                 .scaling = data::learn_scaling(design.scale, x)};
  for (std::size_t j = 0; j < setting.weights.size(); ++j) regressor.scaling[j].spread /= setting.weights[j];
  regressor.centres = data::scaled(regressor.scaling, x);
  return regressor;
}

Matrix kept_columns(const Design& design, const Candidate& candidate, const Matrix& x) {
  return x(Eigen::indexing::all, Setting(design, candidate).columns);
}

}  // namespace flockfit::model
