#include "model/model.hpp"

#include <fmt/format.h>

#include <limits>
#include <span>

#include "data/series/layout.hpp"

namespace flockfit::model {

Matrix Model::predict(const Matrix& x) const {
  Matrix sum = terms.front().predict(x);
  sum *= terms.front().weight;
  for (const Term& term : std::span(terms).subspan(1)) sum += term.weight * term.predict(x);
  return sum;
}

std::string Model::formula() const {
  if (terms.size() == 1) return terms.front().formula();
  std::string text;
  for (std::size_t k = 0; k < terms.size(); ++k)
    text += fmt::format("{}term {}: {}", k == 0 ? "" : "\n", k + 1, terms[k].formula());
  return text;
}

Model assemble(const data::Dataset& dataset, const Design& design, const Candidate& candidate, const Trained& trained) {
  const data::Samples& samples = dataset.train;
  Model model{.schema = dataset.schema.with_features(candidate.kept_features()),
              .terms = {trained.term},
              .robust = design.options.robust};
  widen(model.extents, kept_columns(design, candidate, samples.x));
  if (trained.is_exact() && samples.y.cols() == 1) {
    model.targets = samples.y;
    model.times = samples.times;
  }
  return model;
}

std::string base_name(const data::Schema& schema) {
  if (!schema.is_series() || !schema.series->changes) return "";
  return fmt::format("{} lag {}", schema.target, schema.series->lags.front());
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
