#include "search/island.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "search/budget.hpp"
#include "search/constraints.hpp"

namespace flockfit::search {
namespace {

constexpr double failed_value = std::numeric_limits<double>::infinity();

std::size_t island_budget(const Stage& stage, std::size_t index) {
  if (stage.limits.evaluations == 0) return std::numeric_limits<std::size_t>::max();
  return equal_part(stage.limits.evaluations, index, stage.optimizers.size());
}

}  // namespace

Island::Island(const Objective& objective, const Stage& stage, const Subspace& space, std::size_t index, Random random)
    : objective_(objective),
      stage_(stage),
      space_(space),
      needs_gradients_(host::needs_gradients(stage.optimizers[index])),
      value_count_(!stage.scalarize && host::takes_several_objectives(stage.optimizers[index]) ? objective.count() : 1),
      constraint_count_(objective.constraints()),
      budget_(island_budget(stage, index)),
      lowest_(value_count_, failed_value),
      lowest_at_last_gain_(value_count_, failed_value) {
  for (std::size_t k = 0; k < objective.count(); ++k) units_.push_back(objective.unit(k));
  if (budget_ == 0) {
    stopped_by_ = Stop::evaluations;
  } else {
    optimizer_.emplace(stage.optimizers[index], task(), random);
  }
}

host::OptimizerTask Island::task() const {
  host::OptimizerTask task{.box = space_.box(),
                           .objectives = value_count_,
                           .evaluations = stage_.limits.generations > 0 ? 0 : budget_,
                           .generations = stage_.limits.generations,
                           .guess = space_.project(stage_.starts.empty() ? objective_.guess() : stage_.starts.front()),
                           .refining = !stage_.starts.empty()};
  for (const Point& start : stage_.starts) {
    const Point projected = space_.project(start);
    task.starts.insert(task.starts.end(), projected.begin(), projected.end());
  }
  task.propose_start = [this](Random& random, std::span<double> point) {
    Point whole;
    space_.expand(point, whole);
    objective_.propose_start(random, whole);
    std::ranges::copy(space_.project(whole), point.begin());
  };
  return task;
}

std::size_t Island::ask(std::vector<double>& points) {
  if (stopped_by_) return 0;
  const auto batch = optimizer_->ask();
  const std::size_t dimensions = space_.box().dimensions();
  const std::size_t asked = batch.points.size() / dimensions;
  const std::size_t count = std::min(asked, budget_ - spent_);
  spent_ += count;
  ends_generation_ = batch.ends_generation;
  if (asked == 0) stopped_by_ = Stop::converged;
  if (spent_ == budget_) stopped_by_ = Stop::evaluations;
  points_.assign(batch.points.begin(), batch.points.begin() + count * dimensions);
  space_.expand(points_, points);
  return count;
}

void Island::tell(std::span<const double> values, std::span<const double> gradients) {
  if (stopped_by_) return;
  convert_scores(values, gradients);
  admit_migrant();
  update_best();
  if (ends_generation_) end_generation();
  if (!stopped_by_) optimizer_->tell(points_, values_, progress(), gradients_);
}

void Island::convert_scores(std::span<const double> values, std::span<const double> gradients) {
  const std::size_t width = units_.size() + constraint_count_;
  const std::size_t count = values.size() / width;
  values_.resize(count * value_count_);
  Point in_units(stage_.scalarize ? units_.size() : 0);
  for (std::size_t i = 0; i < count; ++i) {
    const std::span own = values.subspan(i * width, width);
    const std::span told = std::span(values_).subspan(i * value_count_, value_count_);
    if (!stage_.scalarize || own[0] == failed_value) {
      for (std::size_t k = 0; k < value_count_; ++k) told[k] = own[k] / units_[k];
    } else {
      for (std::size_t k = 0; k < units_.size(); ++k) in_units[k] = own[k] / units_[k];
      told[0] = stage_.scalarize(in_units);
      if (std::isnan(told[0])) told[0] = failed_value;
    }
    if (constraint_count_ == 0 || told[0] == failed_value) continue;
    const double violation = violation_of(own.last(constraint_count_));
    for (double& value : told) value = constrained_score(value, violation);
  }
  gradients_.clear();
  if (needs_gradients_) space_.reduce(gradients, gradients_);
  for (double& slope : gradients_) slope /= units_.front();
}

void Island::receive_migrant(const Migrant& migrant) {
  // A migrant carries no gradient, so an optimizer that needs them takes none.
  if (!needs_gradients_ && migrant.values.size() == value_count_) immigrant_ = migrant;
}

void Island::admit_migrant() {
  if (!immigrant_) return;
  std::size_t worst = 0;
  for (std::size_t i = 1; i * value_count_ < values_.size(); ++i) {
    if (values_[i * value_count_] > values_[worst * value_count_]) worst = i;
  }
  if (immigrant_->values.front() < values_[worst * value_count_]) {
    std::ranges::copy(immigrant_->values, values_.begin() + worst * value_count_);
    std::ranges::copy(immigrant_->point, points_.begin() + worst * immigrant_->point.size());
  }
  immigrant_.reset();
}

void Island::update_best() {
  const std::size_t dimensions = space_.box().dimensions();
  for (std::size_t i = 0; i * value_count_ < values_.size(); ++i) {
    const auto values = values_.begin() + i * value_count_;
    if (values[0] < lowest_[0]) {
      best_.point.assign(points_.begin() + i * dimensions, points_.begin() + (i + 1) * dimensions);
      best_.values.assign(values, values + value_count_);
    }
    for (std::size_t k = 0; k < value_count_; ++k) lowest_[k] = std::min(lowest_[k], values[k]);
  }
}

void Island::end_generation() {
  const Limits& limits = stage_.limits;
  ++idle_generations_;
  for (std::size_t k = 0; k < value_count_; ++k) {
    const double needed =
        lowest_at_last_gain_[k] == failed_value ? 0 : limits.tolerance * std::abs(lowest_at_last_gain_[k]);
    if (lowest_[k] < lowest_at_last_gain_[k] - needed) {
      lowest_at_last_gain_[k] = lowest_[k];
      idle_generations_ = 0;
    }
  }
  if (limits.patience > 0 && idle_generations_ >= limits.patience) stopped_by_ = Stop::patience;
  if (limits.generations > 0 && generation_ == limits.generations) stopped_by_ = Stop::generations;
  ++generation_;
}

const Island::Migrant* Island::emigrant() const {
  const bool due = stage_.exchange_every > 0 && generation_ > 1 && (generation_ - 1) % stage_.exchange_every == 0;
  return due && ends_generation_ && !stopped_by_ && !best_.values.empty() ? &best_ : nullptr;
}

double Island::progress() const {
  const double of_budget = static_cast<double>(spent_) / static_cast<double>(budget_);
  if (stage_.limits.generations == 0) return of_budget;
  const double ended = static_cast<double>(std::max<std::size_t>(generation_, 1) - 1);
  return std::max(stage_.limits.evaluations > 0 ? of_budget : 0,
                  ended / static_cast<double>(stage_.limits.generations));
}

}  // namespace flockfit::search
