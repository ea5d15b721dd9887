#include "model/extrapolation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "data/scaling.hpp"
#include "data/times.hpp"

namespace flockfit::model {
namespace {

Range with_margins(Range range) {
  const double margin = data::far_margin * range.high - data::far_margin * range.low;
  return {range.low - margin, range.high + margin};
}

bool is_outside(double value, Range range) {
  return value < range.low || value > range.high;
}

/// Bisects for the value nearest to `outer` that `rule` maps into `allowed`, as it does `inner`.
double last_inside(const data::ColumnScaling& rule, Range allowed, double inner, double outer) {
  constexpr int halvings = 30;
  if (!is_outside(rule(outer), allowed)) return outer;
  for (int step = 0; step < halvings; ++step) {
    const double middle = std::midpoint(inner, outer);
    (is_outside(rule(middle), allowed) ? outer : inner) = middle;
  }
  return inner;
}

std::string far_row_warning(const Model& model, const Matrix& x, Eigen::Index row, Eigen::Index column,
                            std::size_t number) {
  const data::Feature& feature = model.schema.features[data::column_features(model.schema.features)[column]];
  const auto shown = [&](double value) {
    return feature.is_time ? data::format_time(value) : fmt::format("{:.6g}", value);
  };
  return fmt::format(
      "row {} is far outside the training data: '{}' is {}, and training saw {} to {}. Its prediction and interval "
      "are not to be trusted.",
      number, feature.name, shown(x(row, column)), shown(model.extents[column].low), shown(model.extents[column].high));
}

}  // namespace

// Input maps are monotone, so their limits are taken back to the data's units once, and no row needs scaling here.
ExtrapolationWatch::ExtrapolationWatch(const Model& model) : model_(&model) {
  for (std::size_t column = 0; column < model.extents.size(); ++column) {
    const Range seen = model.extents[column];
    Range near = with_margins(seen);
    for (const Term& term : model.terms) {
      const data::ColumnScaling& rule = term.inputs.columns[column];
      if (rule.power == 1) continue;
      const auto [bottom, top] = std::minmax({rule(seen.low), rule(seen.high)});
      const Range allowed = with_margins({bottom, top});
      near = {last_inside(rule, allowed, seen.low, near.low), last_inside(rule, allowed, seen.high, near.high)};
    }
    near_.push_back(near);
  }
}

Notes ExtrapolationWatch::look_at(const Matrix& x) {
  std::vector<bool> far(x.rows());
  for (Eigen::Index column = 0; column < x.cols(); ++column) {
    const Range near = near_[column];
    for (Eigen::Index row = 0; row < x.rows(); ++row) {
      if (is_outside(x(row, column), near)) far[row] = true;
    }
  }
  Notes warnings;
  const auto first = std::find(far.begin(), far.end(), true) - far.begin();
  if (far_rows_ == 0 && first < x.rows()) {
    Eigen::Index column = 0;
    while (!is_outside(x(first, column), near_[column])) ++column;
    warnings.push_back(far_row_warning(*model_, x, first, column, rows_ + first + 1));
  }
  far_rows_ += std::count(far.begin(), far.end(), true);
  rows_ += far.size();
  return warnings;
}

Notes ExtrapolationWatch::total() const {
  if (far_rows_ < 2) return {};
  return {fmt::format("{} of {} rows are far outside the training data", far_rows_, rows_)};
}

}  // namespace flockfit::model
