#include "experiments/compare/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace flockfit::experiments {

std::vector<std::size_t> checkpoints_up_to(std::size_t evaluations) {
  const std::size_t count = std::min<std::size_t>(evaluations, 100);
  std::vector<std::size_t> checkpoints(count);
  for (std::size_t k = 0; k < count; ++k) checkpoints[k] = (k + 1) * evaluations / count;
  return checkpoints;
}

ImprovementLog::ImprovementLog(std::size_t budget, std::function<double(const Front&)> score_front)
    : checkpoints_(checkpoints_up_to(budget)), score_front_(std::move(score_front)) {}

std::size_t ImprovementLog::checkpoint_from(std::size_t evaluation) const {
  const auto next = std::ranges::lower_bound(checkpoints_, evaluation);
  return next != checkpoints_.end() ? *next : evaluation + evaluation / 50;
}

void ImprovementLog::add(std::size_t evaluation, std::span<const double> values) {
  if (!std::isfinite(values.front())) return;
  const bool is_single = values.size() == 1;
  if (is_single && !improvements_.empty() && values.front() >= improvements_.back().values.front()) return;
  const bool passed_checkpoint = evaluation > open_;
  if (passed_checkpoint) {
    if (!front().empty()) keep_front(open_, false);
    open_ = checkpoint_from(evaluation);
  }
  if (!is_single) {
    front_.offer(values, evaluation);
  } else if (passed_checkpoint || evaluation > merged_from_ + merged_from_ / 100) {
    improvements_.push_back({evaluation, {values.front()}});
    merged_from_ = evaluation;
  } else {
    improvements_.back().evaluation = evaluation;
    improvements_.back().values.front() = values.front();
  }
}

void ImprovementLog::keep_front(std::size_t evaluation, bool is_last) {
  if (score_front_) return improvements_.push_back({evaluation, {score_front_(front())}});
  constexpr std::size_t sample = 50;
  std::vector<std::size_t> members;
  for (std::size_t k = 0; k < front().size(); ++k) {
    if (is_last || front_.items()[k] > kept_) members.push_back(k);
  }
  const std::size_t stride = is_last ? 1 : members.size() / sample + 1;
  for (std::size_t k = 0; k < members.size(); k += stride) improvements_.push_back({evaluation, front()[members[k]]});
  kept_ = evaluation;
}

std::vector<Improvement> ImprovementLog::finish(std::size_t evaluations) {
  if (!front().empty()) keep_front(std::min(open_, evaluations), true);
  return std::move(improvements_);
}

DiversityLog::DiversityLog(const search::Box& box, std::size_t budget)
    : box_(box), checkpoints_(checkpoints_up_to(budget)), latest_(window * box.dimensions()) {}

void DiversityLog::add(std::span<const double> points) {
  const std::size_t dimensions = box_.dimensions();
  for (std::size_t at = 0; at < points.size() && values_.size() < checkpoints_.size(); at += dimensions) {
    const std::size_t checkpoint = checkpoints_[values_.size()];
    if (seen_ + window >= checkpoint) std::copy_n(&points[at], dimensions, &latest_[seen_ % window * dimensions]);
    if (++seen_ == checkpoint) values_.push_back(measure());
  }
}

double DiversityLog::measure() const {
  const std::size_t dimensions = box_.dimensions();
  const std::size_t count = std::min(seen_, window);
  std::vector<double> squares(count);
  for (std::size_t j = 0; j < dimensions; ++j) {
    if (box_.width(j) == 0) continue;
    // Measured from one of the points, so that equal ones give exactly 0.
    const auto offset = [&, scale = 1 / box_.width(j)](std::size_t i) {
      return (latest_[i * dimensions + j] - latest_[j]) * scale;
    };
    double centre = 0;
    for (std::size_t i = 0; i < count; ++i) centre += offset(i);
    centre /= static_cast<double>(count);
    for (std::size_t i = 0; i < count; ++i) squares[i] += (offset(i) - centre) * (offset(i) - centre);
  }
  double sum = 0;
  for (const double square : squares) sum += std::sqrt(square / static_cast<double>(dimensions));
  return sum / static_cast<double>(count);
}

}  // namespace flockfit::experiments
