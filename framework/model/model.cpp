#include "model/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "data/series/layout.hpp"
#include "model/predictor.hpp"

namespace flockfit::model {

double Bounded::coverage(const Vector& actual) const {
  const auto inside = (lower.array() <= actual.array() && actual.array() <= upper.array()).count();
  return static_cast<double>(inside) / static_cast<double>((!lower.array().isNaN()).count());
}

Matrix Model::predict(const Matrix& x, const Vector& offsets) const {
  return finish(Predictor(terms)(x), offsets);
}

Matrix Model::finish(Matrix sum, const Vector& offsets) const {
  if (!schema.classes.empty()) return link.probabilities(sum);
  if (offsets.size() > 0) sum += offsets;
  for (double& value : sum.reshaped()) value = std::clamp(value, bounds.low, bounds.high);
  return sum;
}

void Model::lift_floor_for(const data::Samples& learned) {
  if (lift_floor && (learned.actual().array() < bounds.low).any()) bounds.low = -HUGE_VAL;
}

Vector Model::error_scales(const Matrix& x, const Vector& predicted) const {
  return error_scale ? error_scale->of(x, predicted) : Vector::Ones(x.rows());
}

Bounded Model::with_half_widths(const Vector& predicted, const Vector& half_widths) const {
  return {predicted, finish(predicted - half_widths), finish(predicted + half_widths)};
}

Bounded Model::with_scales(const Vector& predicted, Vector scales, double level, const Indices& steps) const {
  for (Eigen::Index row = 0; row < scales.size(); ++row) {
    const std::size_t step = steps.empty() ? 1 : steps[row];
    scales[row] *= intervals.reach(level, step) ? intervals.half_width(level, step) : data::no_value;
  }
  return with_half_widths(predicted, scales);
}

std::vector<Indices> Model::class_sets(const Matrix& probabilities, double level) const {
  const double limit = intervals.half_width(level);
  std::vector<Indices> sets;
  for (const std::size_t decided : decide(probabilities)) {
    const auto row = probabilities.row(std::ssize(sets));
    Indices others = data::positions(0, row.size());
    std::erase_if(others, [&](std::size_t j) { return j == decided || 1 - row[j] > limit; });
    std::ranges::stable_sort(others, std::greater{}, [&](std::size_t j) { return row[j]; });
    others.insert(others.begin(), decided);
    sets.push_back(std::move(others));
  }
  return sets;
}

std::string Model::formula() const {
  if (terms.size() == 1) return terms.front().formula();
  std::string text;
  for (std::size_t k = 0; k < terms.size(); ++k)
    text += fmt::format("{}term {}: {}", k == 0 ? "" : "\n", k + 1, terms[k].formula());
  return text;
}

Model assemble(const data::Dataset& dataset, const Design& design, const Candidate& candidate,
               std::vector<Term> terms) {
  const data::Samples& samples = dataset.train;
  const bool exact = std::ranges::all_of(terms, &Term::is_exact);
  Model model{.schema = dataset.schema.with_features(candidate.kept_features()),
              .terms = std::move(terms),
              .class_weights = design.class_weights,
              .robust = design.options.robust,
              .lift_floor = design.options.lift_floor};
  if (const std::vector<double>& bounds = design.options.bounds; !bounds.empty()) model.bounds = {bounds[0], bounds[1]};
  model.lift_floor_for(samples);
  Matrix x = kept_columns(design, candidate, samples.x);
  widen(model.extents, x);
  // An update would lose the rows' weights.
  if ((exact || samples.size() <= usual_exact_rows) && samples.weights.size() == 0) {
    model.targets = samples.y;
    model.times = samples.times;
    if (!exact || model.terms.size() > 1) model.rows = std::move(x);
  }
  return model;
}

std::string base_name(const data::Schema& schema) {
  if (!schema.is_series() || !schema.series->changes) return "";
  return fmt::format("{} lag {}", schema.target, schema.series->lags.front());
}

Notes warn_of_bounds(const Model& model, const Matrix& actual) {
  const auto [low, high] = model.bounds;
  if (!(actual.array() < low || actual.array() > high).any()) return {};
  return {fmt::format(
      "The target has values outside [{:g}, {:g}], but no prediction leaves that range. If it should, fit the model "
      "with model.bounds = [-inf, inf].",
      low, high)};
}

void widen(std::vector<Range>& extents, const Matrix& x) {
  constexpr double largest = std::numeric_limits<double>::max();
  extents.resize(x.cols(), {largest, -largest});
  for (Eigen::Index column = 0; column < x.cols(); ++column) {
    Range& extent = extents[column];
    // A missing value fails both comparisons.
    for (const double value : x.col(column)) {
      if (value < extent.low) extent.low = value;
      if (value > extent.high) extent.high = value;
    }
  }
}

}  // namespace flockfit::model
