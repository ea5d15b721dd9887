#include "model/training.hpp"

#include "model/exact/exact_training.hpp"
#include "model/large/large_training.hpp"

namespace flockfit::model {

Trained train(const Design& design, const Candidate& candidate, const data::Samples& samples,
              const data::Validation& validation, std::uint64_t seed) {
  Trained trained = is_exact_affordable(design, samples)
                        ? train_with_residuals(design, candidate, samples, validation, seed)
                        : train_approximately(design, candidate, samples, validation, seed);
  trained.fitted = trained.regressor.predict(kept_columns(design, candidate, samples.x));
  return trained;
}

Regressor untrained(const Design& design, const Candidate& candidate, const data::Samples& samples) {
  Setting setting(design, candidate);
  const Matrix x = kept_columns(design, candidate, samples.x);
  Regressor regressor{.kernel = design.kernel,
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
