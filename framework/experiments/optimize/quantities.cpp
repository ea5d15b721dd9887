#include "experiments/optimize/quantities.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/error.hpp"
#include "data/no_value.hpp"
#include "data/samples.hpp"
#include "experiments/optimize/optimize.hpp"

namespace flockfit::experiments {
namespace {

/// The position of a level among others, or NaN.
double position_in(const std::vector<std::string>& levels, const std::string& level) {
  const auto found = std::ranges::find(levels, level);
  return found == levels.end() ? data::no_value : static_cast<double>(found - levels.begin());
}

/// Inverts the scaling within `seen`, by bisection if it has a power transform, and rounds off the floating-point
/// error.
double unscaled(const data::ColumnScaling& rule, Range seen, double scaled) {
  if (!(seen.low < seen.high)) return seen.low;
  double value = scaled * rule.spread + rule.centre;
  if (rule.power != 1) {
    constexpr int halvings = 60;
    Range left = seen;
    for (int step = 0; step < halvings; ++step) {
      value = std::midpoint(left.low, left.high);
      (rule(value) < scaled ? left.low : left.high) = value;
    }
  }
  const double scale = std::pow(10.0, 9 - std::floor(std::log10(seen.high - seen.low)));
  return std::clamp(std::round(value * scale) / scale + 0.0, seen.low, seen.high);
}

Matrix training_columns(const model::Model& model) {
  if (model.rows.size() > 0) return model.rows;
  const auto term =
      std::ranges::find_if(model.terms, [](const model::Term& each) { return each.inputs.recombination.empty(); });
  if (term == model.terms.end()) {
    throw InputError("the model of '{}' takes spectra, whose columns cannot be set one by one", model.schema.target);
  }
  Matrix x = term->cells.rows.rows() > term->centres.rows() ? term->cells.rows : term->centres;
  for (Eigen::Index j = 0; j < x.cols(); ++j) {
    for (double& value : x.col(j)) value = unscaled(term->inputs.columns[j], model.extents[j], value);
  }
  return x;
}

/// Undoes `write_feature`, with the levels of `input`.
Vector cells_from(const data::Feature& feature, const data::Feature& input, const Matrix& columns) {
  if (feature.levels.empty()) {
    if (!feature.marks_missing) return columns;
    return (columns.col(1).array() > 0.5).select(data::no_value, columns.col(0));
  }
  std::vector<double> levels(feature.levels.size());
  std::iota(levels.begin(), levels.end(), 0);
  Matrix codes(levels.size(), columns.cols());
  data::write_feature(feature, levels, codes, 0);
  Vector cells(columns.rows());
  for (Eigen::Index row = 0; row < cells.size(); ++row) {
    Eigen::Index level = 0;
    const double misfit = (codes.rowwise() - columns.row(row)).rowwise().squaredNorm().minCoeff(&level);
    cells[row] = misfit < 1e-6 ? position_in(input.levels, feature.levels[level]) : data::no_value;
  }
  return cells;
}

/// Equal for rows that differ by rounding alone.
std::vector<float> row_key(const Vector& cells) {
  std::vector<float> key;
  for (const double cell : cells) key.push_back(std::isnan(cell) ? HUGE_VALF : static_cast<float>(cell));
  return key;
}

Matrix joined_rows(const std::vector<ModelPart>& parts, std::size_t inputs) {
  const ModelPart& first = parts.front();
  Matrix joined = Matrix::Constant(first.rows.rows(), inputs + parts.size(), data::no_value);
  for (std::size_t k = 0; k < parts.size(); ++k) {
    const ModelPart& part = parts[k];
    // The first model's inputs come first.
    Indices shared = data::positions(0, part.inputs.size());
    std::erase_if(shared, [&](std::size_t j) { return part.inputs[j] >= first.inputs.size(); });
    std::multimap<std::vector<float>, Eigen::Index> by_key;
    for (Eigen::Index row = 0; row < part.rows.rows() && !shared.empty(); ++row) {
      by_key.emplace(row_key(part.rows(row, shared)), row);
    }
    for (Eigen::Index row = 0; row < joined.rows(); ++row) {
      const std::vector<float> key = row_key(first.rows(row, data::picked(part.inputs, shared)));
      const auto match = by_key.lower_bound(key);
      if (match == by_key.end() || match->first != key) continue;
      joined(row, part.inputs) = part.rows.row(match->second);
      joined(row, inputs + k) = part.actual[match->second];
      by_key.erase(match);
    }
  }
  return joined;
}

void require_tables(std::span<const model::Model> models, const std::vector<data::Feature>& inputs) {
  if (models.empty()) throw InputError("there is no model to optimize");
  std::set<std::string> targets;
  for (const model::Model& model : models) {
    const std::string& target = model.schema.target;
    if (model.schema.is_series()) {
      throw InputError("the model of '{}' forecasts a series, and only the inputs of a table can be set", target);
    }
    if (!targets.insert(target).second) throw InputError("two models predict '{}'; give one of them", target);
    if (std::ranges::count(inputs, target, &data::Feature::name) > 0) {
      throw InputError("'{}' is one model's target and another's input. Fit that one again without it.", target);
    }
  }
}

}  // namespace

std::vector<data::Feature> inputs_of(std::span<const model::Model> models) {
  std::vector<data::Feature> inputs;
  for (const model::Model& model : models) {
    for (const data::Feature& feature : model.schema.features) {
      const auto known = std::ranges::find(inputs, feature.name, &data::Feature::name);
      if (known == inputs.end()) {
        inputs.push_back(feature);
        continue;
      }
      const data::ColumnType type = known->type();
      std::erase_if(known->levels, [&](const auto& level) { return std::isnan(position_in(feature.levels, level)); });
      if (type != feature.type() || type != known->type()) {
        throw InputError("the models do not agree on what kind of values '{}' holds", feature.name);
      }
    }
  }
  return inputs;
}

Quantities::Quantities(std::span<const model::Model> models) : inputs(inputs_of(models)) {
  require_tables(models, inputs);
  for (const data::Feature& input : inputs) {
    names.push_back(input.levels.empty() ? input.name : "");
    extents.push_back(input.levels.empty() ? Range{HUGE_VAL, -HUGE_VAL}
                                           : Range{0, static_cast<double>(input.levels.size() - 1)});
  }
  const auto classifiers = std::ranges::count_if(models, [](const auto& each) { return !each.schema.classes.empty(); });
  for (const model::Model& model : models) {
    const data::Schema& schema = model.schema;
    const Matrix x = training_columns(model);
    ModelPart part{.model = &model, .first_output = names.size(), .rows = Matrix(x.rows(), schema.features.size())};
    std::size_t column = 0;
    for (const data::Feature& feature : schema.features) {
      const std::size_t j = std::ranges::find(inputs, feature.name, &data::Feature::name) - inputs.begin();
      part.rows.col(std::ssize(part.inputs)) = cells_from(feature, inputs[j], x.middleCols(column, feature.columns()));
      part.inputs.push_back(j);
      if (const Range seen = model.extents[column]; feature.levels.empty()) {
        extents[j] = {std::min(extents[j].low, seen.low), std::max(extents[j].high, seen.high)};
      }
      column += feature.columns();
    }
    const bool has_targets = model.targets.rows() == x.rows() && (model.rows.size() > 0 || model.terms[0].is_exact);
    part.actual = has_targets ? data::target_codes(model.targets) : Vector::Constant(x.rows(), data::no_value);
    for (const std::string& label : schema.classes) {
      names.push_back(fmt::format("p[{}{}]", classifiers > 1 ? schema.target + "=" : "", label));
      extents.push_back({0, 1});
    }
    if (schema.classes.empty()) {
      constexpr Eigen::Index most_predicted = 500;
      const Matrix y = has_targets ? model.targets : model.predict(x.topRows(std::min(x.rows(), most_predicted)));
      names.push_back(schema.target);
      extents.push_back({y.minCoeff(), y.maxCoeff()});
    }
    parts.push_back(std::move(part));
  }
  real_rows = joined_rows(parts, inputs.size());
}

Matrix Quantities::columns_for(const ModelPart& part, const Matrix& settings) const {
  const std::vector<data::Feature>& features = part.model->schema.features;
  Matrix x(settings.rows(), part.model->extents.size());
  std::size_t column = 0;
  for (std::size_t j = 0; j < features.size(); ++j) {
    const auto values = settings.col(part.inputs[j]);
    std::vector<double> cells(values.begin(), values.end());
    if (const std::vector<std::string>& levels = inputs[part.inputs[j]].levels; !levels.empty()) {
      for (double& cell : cells) cell = position_in(features[j].levels, levels[static_cast<std::size_t>(cell)]);
    }
    data::write_feature(features[j], cells, x, column);
    column += features[j].columns();
  }
  return x;
}

Matrix Quantities::of(const Matrix& settings) const {
  Matrix all(settings.rows(), names.size());
  all.leftCols(settings.cols()) = settings;
  for (const ModelPart& part : parts) {
    const Matrix outputs = part.model->predict(columns_for(part, settings));
    all.middleCols(part.first_output, outputs.cols()) = outputs;
  }
  return all;
}

}  // namespace flockfit::experiments
