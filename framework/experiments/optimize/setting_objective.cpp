#include "experiments/optimize/setting_objective.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "data/folds.hpp"

namespace flockfit::experiments {
namespace {

std::vector<Support> supports_of(const Quantities& quantities) {
  std::vector<Support> supports;
  supports.reserve(quantities.parts.size());
  for (const ModelPart& part : quantities.parts) supports.emplace_back(quantities, part);
  return supports;
}

}  // namespace

SettingObjective::SettingObjective(const Quantities& quantities, const OptimizeRequest& request)
    : quantities_(quantities),
      request_(request),
      supports_(supports_of(quantities)),
      settings_(quantities, request, supports_) {
  for (const std::string& text : request.maximize) {
    Linear& goal = goals_.emplace_back(parse_sum(text, quantities.names));
    goal.weights *= -1;
    goal.constant *= -1;
  }
  for (const std::string& text : request.minimize) goals_.push_back(parse_sum(text, quantities.names));
  if (goals_.empty()) throw InputError("name something to maximize or minimize, such as '{}'", quantities.names.back());

  constexpr std::size_t most_starts = 2000;
  const std::size_t rows = quantities.real_rows.rows();
  for (const std::size_t row : data::subsample(rows, most_starts, request.search.seed)) {
    starts_.push_back(settings_.encode(quantities.real_rows.row(row)));
  }

  if (request.propose == 0) return;
  if (goals_.size() > 1) throw InputError("experiments are proposed for one goal; give the others a range instead");
  for (const ModelPart& part : quantities.parts) {
    const std::size_t outputs = std::max<std::size_t>(part.model->schema.classes.size(), 1);
    if (!goals_[0].weights.segment(part.first_output, outputs).isZero(0)) posteriors_.emplace_back(&part, *part.model);
  }
  if (posteriors_.empty()) {
    throw InputError("'{}' holds no target, so no experiment would tell more about it", goals_[0].text);
  }
}

std::size_t SettingObjective::constraints() const {
  return settings_.constraints().size() + (proposed_.empty() ? 0 : 1) + (request_.extrapolate ? 0 : supports_.size());
}

double SettingObjective::spread_of(const Linear& sum) const {
  double spread = 0;
  for (Eigen::Index j = 0; j < sum.weights.size(); ++j) {
    spread += std::abs(sum.weights[j]) * (quantities_.extents[j].high - quantities_.extents[j].low);
  }
  return spread > 0 ? spread : 1;
}

double SettingObjective::unit(std::size_t index) const {
  return index < goals_.size() && !incumbent_ ? spread_of(goals_[index]) : 1;
}

double SettingObjective::log_improvement(const Vector& row) const {
  double deviation = 0;
  for (const auto& [part, posterior] : posteriors_) {
    const double own = posterior.deviation(quantities_.columns_for(*part, row.transpose()));
    deviation = std::hypot(deviation, goals_[0].weights[part->first_output] * own);
  }
  return log_expected_improvement(incumbent_.value_or(0) - goals_[0](row), deviation);
}

double SettingObjective::novelty(const Vector& row) const {
  double nearest = 1;
  for (const Vector& earlier : proposed_) {
    double change = 0;
    for (Eigen::Index j = 0; j < earlier.size(); ++j) {
      if (row[j] == earlier[j]) continue;
      const bool is_number = quantities_.inputs[j].levels.empty();
      change = std::max(change, is_number ? std::abs(row[j] - earlier[j]) / box().width(j) : 1);
    }
    nearest = std::min(nearest, change);
  }
  return nearest;
}

void SettingObjective::score(std::span<const double> points, std::span<double> values,
                             std::span<double> /*gradients*/) const {
  const std::size_t dimensions = box().dimensions();
  Matrix decoded(points.size() / dimensions, dimensions);
  for (Eigen::Index i = 0; i < decoded.rows(); ++i) {
    decoded.row(i) = settings_.decode(points.subspan(i * dimensions, dimensions));
  }
  const Matrix all = quantities_.of(decoded);
  auto value = values.begin();
  for (Eigen::Index i = 0; i < all.rows(); ++i) {
    const Vector row = all.row(i);
    for (const Linear& goal : goals_) *value++ = incumbent_ ? -log_improvement(row) : goal(row);
    for (const Linear& constraint : settings_.constraints()) {
      constexpr double rounding = 1e-9;
      const double excess = constraint(row) / spread_of(constraint);
      *value++ = constraint.is_equation ? std::abs(excess) - rounding : excess;
    }
    // Where the model is sure of its peak, the expected improvement alone would crowd all proposals around it.
    constexpr double least_novelty = 0.05;
    if (!proposed_.empty()) *value++ = least_novelty - novelty(row);
    if (request_.extrapolate) continue;
    for (const Support& support : supports_) *value++ = support.locate(row).distance - 1;
  }
}

void SettingObjective::propose_start(Random& random, std::span<double> point) const {
  const search::Point& start = starts_[random.below(starts_.size())];
  // A little of the uniform draw keeps the members apart where the rows are few or alike.
  const double share = request_.extrapolate ? random.uniform() : 0.05;
  for (std::size_t j = 0; j < point.size(); ++j) point[j] = std::lerp(start[j], point[j], share);
}

void SettingObjective::seek_improvement(double incumbent) {
  incumbent_ = incumbent;
}

void SettingObjective::believe(std::span<const double> point) {
  const Matrix setting = settings_.decode(point).transpose();
  proposed_.emplace_back(setting.transpose());
  incumbent_ = std::min(incumbent_.value_or(HUGE_VAL), goals_[0](quantities_.of(setting).transpose()));
  for (auto& [part, posterior] : posteriors_) posterior.believe(quantities_.columns_for(*part, setting));
}

}  // namespace flockfit::experiments
