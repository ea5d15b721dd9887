#include "model/extrapolation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/times.hpp"

namespace flockfit::model {
namespace {

bool is_far(double value, const Range& extent) {
  const double margin = extent.high / 2 - extent.low / 2;
  return value < extent.low - margin || value > extent.high + margin;
}

std::string far_row_warning(const Model& model, const Matrix& x, Eigen::Index row, std::size_t number) {
  Eigen::Index column = 0;
  while (!is_far(x(row, column), model.extents[column])) ++column;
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

Notes ExtrapolationWatch::look_at(const Matrix& x) {
  std::vector<bool> far(x.rows());
  for (Eigen::Index column = 0; column < x.cols(); ++column) {
    const Range extent = model_->extents[column];
    for (Eigen::Index row = 0; row < x.rows(); ++row) {
      if (is_far(x(row, column), extent)) far[row] = true;
    }
  }
  Notes warnings;
  const auto first = std::find(far.begin(), far.end(), true) - far.begin();
  if (far_rows_ == 0 && first < x.rows()) warnings.push_back(far_row_warning(*model_, x, first, rows_ + first + 1));
  far_rows_ += std::count(far.begin(), far.end(), true);
  rows_ += far.size();
  return warnings;
}

Notes ExtrapolationWatch::total() const {
  if (far_rows_ < 2) return {};
  return {fmt::format("{} of {} rows are far outside the training data", far_rows_, rows_)};
}

}  // namespace flockfit::model
