#include "model/robust/outliers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/robust/reweighting.hpp"
#include "model/robust/weights.hpp"

namespace flockfit::model {
namespace {

/// Where those of `rows` that are kept stand among the kept ones.
Indices renumbered(const Indices& rows, const Indices& kept) {
  Indices places;
  for (const std::size_t row : rows) {
    const auto found = std::ranges::lower_bound(kept, row);
    if (found != kept.end() && *found == row) places.push_back(found - kept.begin());
  }
  return places;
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

}  // namespace

std::optional<Trusted> without_outliers(const Design& design, const data::Samples& samples,
                                        const data::Validation& validation) {
  if (design.options.robust == Robust::none) return {};
  const Vector sizes = screen(design, samples);
  Trusted trusted{.kept = data::positions(0, samples.size()),
                  .validation = {validation.method, validation.scale_per_fold}};
  std::erase_if(trusted.kept, [&](std::size_t row) { return sizes[row] > outlier_scales; });
  trusted.samples = samples.subset(trusted.kept);
  for (const data::Fold& fold : validation.folds) {
    data::Fold part{renumbered(fold.train, trusted.kept), renumbered(fold.held, trusted.kept)};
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

void hint_at_outliers(const data::Samples& samples, const Vector& residuals, Notes& warnings) {
  const Vector sizes = relative_sizes(residuals, samples.y);
  const Indices outliers = outliers_worst_first(sizes);
  if (outliers.empty()) return;
  const double share = sizes(outliers).squaredNorm() / sizes.squaredNorm();
  // A tail that merely thins out slowly has many rows just past the limit, and none far beyond it.
  if (share < 0.5 || sizes[outliers.front()] < 2 * outlier_scales) return;
  warnings.push_back(fmt::format(
      "The errors have heavy tails: {:.0f}% of the squared validation error comes from {} of {} rows ({}). If those "
      "are outliers, set model.robust = \"hampel\".",
      100 * share, outliers.size(), residuals.array().isFinite().count(), worst_rows(samples, outliers)));
}

}  // namespace flockfit::model
