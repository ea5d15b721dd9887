#include "model/validation/plan.hpp"

#include <algorithm>

#include "model/memory.hpp"
#include "numerics/panels.hpp"
#include "solve/costs.hpp"

namespace flockfit::model {
namespace {

namespace cost = solve::cost;

/// The held rows of every fold but `skipped`, one fold after another.
Indices held_by_others(const std::vector<data::Fold>& folds, const data::Fold* skipped) {
  Indices rows;
  for (const data::Fold& fold : folds) {
    if (&fold != skipped) rows.insert(rows.end(), fold.held.begin(), fold.held.end());
  }
  return rows;
}

void arrange_in_parts(ScoringPlan& plan) {
  const std::size_t rows = plan.all_rows.size();
  const auto covers_all = [&](const data::Fold& fold) { return fold.train.size() + fold.held.size() == rows; };
  Indices held = held_by_others(plan.folds, nullptr);
  if (held.size() != rows || !std::ranges::all_of(plan.folds, covers_all)) return;
  plan.all_rows = std::move(held);
  for (data::Fold& fold : plan.folds) {
    plan.part_sizes.push_back(fold.held.size());
    fold.train = held_by_others(plan.folds, &fold);
  }
}

bool one_factor_is_cheaper(const ScoringPlan& plan) {
  const bool in_parts = !plan.part_sizes.empty();
  if (!in_parts && !data::train_on_first_rows(plan.folds)) return false;
  double apart = 0;
  for (const data::Fold& fold : plan.folds) apart += cost::factorization(static_cast<double>(fold.train.size()));
  // Parts need the inverse too. Iteration takes less than half of a factorization's time, over a typical search.
  return (in_parts ? 3 : 1) * cost::factorization(static_cast<double>(plan.all_rows.size())) <
         (plan.iterates ? 0.4 : 1) * apart;
}

// What is needed is counted first. Each route that is only faster is then taken if there is room left for it.
void divide_memory(ScoringPlan& plan, const Design& design, const data::Samples& samples, bool one_scaling) {
  // A factor, and for a gradient another triangle or, with all rows, a square.
  constexpr double triangles_for_a_fold = 2;
  constexpr double triangles_for_all_rows = 3;
  // A factor in float and in fixed point, and the copies of a Nyström preconditioner of the highest rank.
  constexpr double triangles_to_iterate = 3.5;
  const double table = static_cast<double>(samples.x.size()) * sizeof(double);
  const double whole = triangle_bytes(samples.size());
  const auto splits = static_cast<double>(plan.folds.size() + 1);
  std::size_t largest = 0;
  for (const data::Fold& fold : plan.folds) largest = std::max(largest, fold.train.size());
  double each =
      table + (plan.folds.empty() ? triangles_for_all_rows * whole : triangles_for_a_fold * triangle_bytes(largest));
  require_memory(design.options, splits * table + each, "validation", samples.size());

  double spare = budget_bytes(design.options) - splits * table;
  plan.iterates =
      samples.y.cols() <= 2 && largest >= cost::fewest_iterative_rows && each + triangles_to_iterate * whole <= spare;
  if (plan.iterates) each += triangles_to_iterate * whole;
  plan.shares_factor = one_scaling && one_factor_is_cheaper(plan) && table + 2 * whole <= spare;
  if (plan.shares_factor) each = std::max(each, table + 2 * whole);

  // Fetching a distance beats computing it if there are many columns, or if all distances stay in the cache.
  constexpr double cache_bytes = 16 << 20;
  double distances = plan.folds.empty() || plan.shares_factor ? whole : 0;
  for (const data::Fold& fold : plan.folds) {
    const std::size_t held = numerics::round_up(fold.held.size(), numerics::panel_height);
    distances += triangle_bytes(fold.train.size()) + static_cast<double>(held * fold.train.size() * sizeof(double));
  }
  const bool pays = samples.x.cols() >= 16 || (samples.x.cols() >= 4 && distances <= cache_bytes);
  plan.keeps_distances = design.kernel->has_distances() && pays && distances + 2 * each <= spare;
  if (plan.keeps_distances) spare -= distances;
  const double fixed = budget_bytes(design.options) - spare;
  const double share = budget_bytes(design.options) / static_cast<double>(design.sharers);
  plan.least_bytes = fixed + each;
  plan.most_systems = static_cast<std::size_t>(std::clamp((share - fixed) / each, 1.0, 1e6));
}

}  // namespace

ScoringPlan plan_scoring(const Design& design, const data::Samples& samples, const data::Validation& validation,
                         Metric metric) {
  ScoringPlan plan{.all_rows = data::positions(0, samples.size())};
  if (metric == Metric::evidence && design.block_rows > 0 && samples.size() > design.block_rows) {
    for (std::size_t first = 0; first < samples.size(); first += design.block_rows) {
      plan.folds.push_back({data::positions(first, std::min(first + design.block_rows, samples.size()))});
    }
    // Every block keeps its factor and its inverse until the gradient is taken.
    plan.in_blocks = true;
    plan.least_bytes = 2 * triangle_bytes(design.block_rows) * static_cast<double>(plan.folds.size());
    require_memory(design.options, plan.least_bytes, "validation", samples.size());
    return plan;
  }
  if (metric != Metric::evidence) plan.folds = validation.folds;
  arrange_in_parts(plan);
  divide_memory(plan, design, samples, !validation.scale_per_fold);
  return plan;
}

}  // namespace flockfit::model
