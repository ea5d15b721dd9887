#include "host/encoding.hpp"

#include <algorithm>
#include <cmath>

namespace flockfit::host {

bool decodes_features(const Configured& encoding) {
  return encoding.plugin->functions<flockfit_encoding>().decodes == FLOCKFIT_DECODES_FEATURES;
}

Encoding::Encoding(Configured plugin, const EncodingTask& task) : instance_(std::move(plugin)) {
  std::vector<flockfit_parameter> views(task.parameters.size());
  std::vector<const flockfit_parameter*> parameters(views.size());
  for (std::size_t k = 0; k < views.size(); ++k) {
    views[k] = task.parameters[k].view();
    parameters[k] = &views[k];
  }
  std::vector<const char*> names(task.feature_names.size());
  std::ranges::transform(task.feature_names, names.begin(), [](const std::string& name) { return name.c_str(); });
  instance_.create(flockfit_encoding_task{sizeof(flockfit_encoding_task), instance_.settings(), parameters.data(),
                                          parameters.size(), names.data(), names.size(), &task.rows,
                                          task.column_features.data(), task.targets.data(), task.target_columns,
                                          task.feature_costs.empty() ? nullptr : task.feature_costs.data()});

  box_ = checked_box(configured(), instance_.query(instance_.functions().box));
  starts_ = instance_.extension<flockfit_encoding_starts>(FLOCKFIT_ENCODING_STARTS);
  gradient_ = instance_.extension<flockfit_encoding_gradient>(FLOCKFIT_ENCODING_GRADIENT);
}

void Encoding::decode(std::span<const double> coordinates, std::span<double> parameters,
                      std::span<double> weights) const {
  const flockfit_candidate candidate{sizeof(flockfit_candidate), parameters.data(), weights.data()};
  instance_.call(instance_.functions().decode, coordinates.data(), &candidate);
  require_finite(parameters);
  require_finite(weights);
}

void Encoding::encode(std::span<double> parameters, std::span<double> weights, std::span<double> coordinates) const {
  const flockfit_candidate candidate{sizeof(flockfit_candidate), parameters.data(), weights.data()};
  instance_.call(instance_.functions().encode, &candidate, coordinates.data());
  clamp_to_box(coordinates);
}

void Encoding::propose_start(Random& random, std::span<double> coordinates) const {
  if (!starts_) return;
  const flockfit_random stream = random_view(random);
  instance_.call(starts_->draw, &stream, coordinates.data());
  clamp_to_box(coordinates);
}

void Encoding::pull_back(std::span<const double> coordinates, std::span<const double> parameters,
                         std::span<double> by_parameter, std::span<double> by_coordinate) const {
  instance_.call(gradient_->pull_back, coordinates.data(), parameters.data(), by_parameter.data(),
                 by_coordinate.data());
}

void Encoding::require_finite(std::span<const double> values) const {
  if (std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) return;
  raise(configured(), FLOCKFIT_FAILED, "it returned NaN or infinity");
}

// Rounding can leave the encoding of a bound just outside the box.
void Encoding::clamp_to_box(std::span<double> coordinates) const {
  require_finite(coordinates);
  for (std::size_t j = 0; j < coordinates.size(); ++j)
    coordinates[j] = std::clamp(coordinates[j], box_.lower[j], box_.upper[j]);
}

}  // namespace flockfit::host
