#include "model/robust/outliers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "model/robust/reweighting.hpp"
#include "model/robust/weights.hpp"

namespace flockfit::model {
namespace {

/// The position within `kept` of each of `rows` that it contains.
Indices renumbered(const Indices& rows, const Indices& kept) {
  Indices places;
  for (const std::size_t row : rows) {
    const auto found = std::ranges::lower_bound(kept, row);
    if (found != kept.end() && *found == row) places.push_back(found - kept.begin());
  }
  return places;
}

Indices inliers(const Vector& sizes) {
  Indices rows = data::positions(0, sizes.size());
  std::erase_if(rows, [&](std::size_t row) { return sizes[row] > outlier_scales; });
  return rows;
}

Indices outliers_worst_first(const Vector& sizes) {
  Indices outliers = data::positions(0, sizes.size());
  std::erase_if(outliers, [&](std::size_t row) { return sizes[row] <= outlier_scales; });
  std::ranges::stable_sort(outliers, std::greater{}, [&](std::size_t row) { return sizes[row]; });
  return outliers;
}

std::string worst_rows(const data::Samples& samples, Indices outliers) {
  outliers.resize(std::min<std::size_t>(outliers.size(), 5));
  return fmt::format("worst first: row {}", fmt::join(data::picked(samples.rows, outliers), ", "));
}

/// Whether the other targets are skewed, and the outliers only extend their long tail.
bool continue_a_skew(const Vector& y, const Vector& residuals, const Vector& sizes) {
  constexpr double clear_skewness = 1;
  constexpr double most_on_the_short_side = 0.1;
  // As a multiple of the other targets' range. No tail reaches so far, but a code for a missing value does.
  constexpr double longest_tail = 30;
  const Indices ordinary = inliers(sizes);
  const Eigen::ArrayXd centred = y(ordinary).array() - y(ordinary).mean();
  const double skewness = data::skewness(centred);
  if (std::abs(skewness) < clear_skewness) return false;
  if (y.maxCoeff() - y.minCoeff() > longest_tail * (centred.maxCoeff() - centred.minCoeff())) return false;
  const auto opposed = (sizes.array() > outlier_scales && residuals.array() * skewness < 0).select(sizes, 0);
  const auto all = (sizes.array() > outlier_scales).select(sizes, 0);
  return opposed.squaredNorm() < most_on_the_short_side * all.squaredNorm();
}

/// Whether most of the worst errors are of targets far outside those of the nearest rows. A model also errs at a step,
/// at the edge of a table without noise, and at the rows that have no copy, but those targets fit their surroundings.
bool contradict_their_neighbours(const Matrix& unscaled, const Vector& y, const Vector& sizes, Indices outliers) {
  constexpr std::size_t most_examined = 20;
  constexpr std::size_t neighbours = 12;
  outliers.resize(std::min(outliers.size(), most_examined));
  const Matrix x = data::scaled(data::learn_scaling(Scale::standard, unscaled), unscaled);
  double contradicting = 0;
  for (const std::size_t row : outliers) {
    Indices near = neighbourhood(x, row, neighbours);
    const double target = y[row];
    const auto repeats = std::ranges::count(y(near), target);
    // A gross outlier spoils the predictions of all around it, so only rows about as wrong as this one are set aside.
    std::erase_if(near, [&](std::size_t other) { return sizes[other] > std::max(outlier_scales, sizes[row] / 2); });
    if (repeats > 1 || near.empty()) continue;
    const double low = y(near).minCoeff();
    const double high = y(near).maxCoeff();
    if (std::max(low - target, target - high) > (high - low) / 2) contradicting += sizes[row] * sizes[row];
  }
  return contradicting > sizes(outliers).squaredNorm() / 2;
}

void hint_for_target(const data::Samples& samples, const Vector& y, const Vector& residuals, Notes& warnings) {
  const Vector sizes = relative_sizes(residuals, y);
  const Indices outliers = outliers_worst_first(sizes);
  if (outliers.empty()) return;
  const double share = sizes(outliers).squaredNorm() / sizes.squaredNorm();
  // A tail that merely thins out slowly has many rows just past the limit, and none far beyond it.
  if (share < 0.5 || sizes[outliers.front()] < ignored_scales) return;
  if (continue_a_skew(y, residuals, sizes) || !contradict_their_neighbours(samples.x, y, sizes, outliers)) return;
  warnings.push_back(fmt::format(
      "The errors have heavy tails: {:.0f}% of the squared validation error comes from {} of {} rows ({}). If those "
      "are outliers, set model.robust = \"hampel\".",
      100 * share, outliers.size(), residuals.array().isFinite().count(), worst_rows(samples, outliers)));
}

}  // namespace

std::optional<Trusted> without_outliers(const Design& design, const data::Samples& samples,
                                        const data::Validation& validation) {
  if (design.options.robust == Robust::none) return {};
  Vector sizes = Vector::Zero(samples.size());
  for (Eigen::Index target = 0; target < samples.y.cols(); ++target) {
    sizes = sizes.cwiseMax(design.screen->sizes(samples, target));
  }
  const Indices kept = inliers(sizes);
  Trusted trusted{samples.subset(kept), {validation.method, validation.scale_per_fold}};
  for (const data::Fold& fold : validation.folds) {
    data::Fold part{renumbered(fold.train, kept), renumbered(fold.held, kept)};
    if (!part.train.empty() && !part.held.empty()) trusted.validation.folds.push_back(std::move(part));
  }
  if (trusted.validation.folds.empty() != validation.folds.empty()) return {};
  return trusted;
}

void report_outliers(const data::Samples& samples, const Vector& sizes, Notes& warnings) {
  const Indices outliers = outliers_worst_first(sizes);
  if (outliers.empty()) return;
  warnings.push_back(
      fmt::format("model.robust lowered the weight of {} of the {} training rows by half or more, as outliers ({}).",
                  outliers.size(), samples.size(), worst_rows(samples, outliers)));
}

void hint_at_outliers(const data::Samples& samples, const Matrix& residuals, Notes& warnings) {
  for (Eigen::Index target = 0; target < samples.y.cols(); ++target) {
    hint_for_target(samples, samples.y.col(target), residuals.col(target), warnings);
  }
}

}  // namespace flockfit::model
