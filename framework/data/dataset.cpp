#include "data/dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "data/series/series.hpp"

namespace flockfit::data {
namespace {

constexpr double leak_correlation = 0.999;

/// Pearson's correlation over the rows that have a value, or 0 if those are too few to tell.
double correlation_with(const Eigen::Ref<const Vector>& values, const Vector& target) {
  constexpr Eigen::Index fewest_rows = 5;
  const Eigen::Array<bool, Eigen::Dynamic, 1> present = !values.array().isNaN();
  if (present.count() < fewest_rows) return 0;
  const auto centred = [&](const Eigen::Ref<const Vector>& all) -> Vector {
    const double mean = present.select(all.array(), 0).sum() / static_cast<double>(present.count());
    return present.select(all.array() - mean, 0);
  };
  return centred(values).normalized().dot(centred(target).normalized());
}

Indices rows_of_known_classes(const Matrix& indicators) {
  Indices rows = positions(0, indicators.rows());
  std::erase_if(rows, [&](std::size_t row) { return indicators.row(row).isZero(0); });
  return rows;
}

}  // namespace

Dataset with_test_rows(const Dataset& dataset) {
  if (dataset.series) {
    const std::size_t end = dataset.series->history.target.size();
    std::vector<Dataset> forms = series_datasets(*dataset.series, 0, end, end);
    return std::move(*std::ranges::find(forms, dataset.form, &Dataset::form));
  }
  const Samples& train = dataset.train;
  const Samples& test = dataset.test;
  const auto size = static_cast<Eigen::Index>(train.size() + test.size());
  Samples all{.x = (Matrix(size, train.x.cols()) << train.x, test.x).finished(),
              .y = (Matrix(size, train.y.cols()) << train.y, test.y).finished(),
              .offset = Vector::Zero(size),
              .rows = train.rows,
              .groups = train.groups};
  if (train.weights.size() > 0) all.weights = (Vector(size) << train.weights, test.weights).finished();
  all.rows.insert(all.rows.end(), test.rows.begin(), test.rows.end());
  all.groups.insert(all.groups.end(), test.groups.begin(), test.groups.end());
  // A model cannot learn a class that its schema lacks.
  if (all.has_classes()) all = all.subset(rows_of_known_classes(all.y));
  return {.schema = dataset.schema, .train = std::move(all), .rows = dataset.rows, .ordered = dataset.ordered};
}

Dataset within_fold(const Dataset& dataset, const Indices& train, const Indices& held) {
  return {.schema = dataset.schema,
          .train = dataset.train.subset(train),
          .test = dataset.train.subset(held),
          .form = dataset.form,
          .rows = train.size() + held.size(),
          .ordered = dataset.ordered,
          .split = dataset.split};
}

void warn_of_leaks(const std::vector<Feature>& features, const Indices& suspects, const Samples& samples,
                   Notes& warnings) {
  const Vector target = target_codes(samples.actual());
  std::vector<std::string> names;
  const Indices owners = column_features(features);
  for (const std::size_t suspect : suspects) {
    const Feature& feature = features[suspect];
    const auto column = std::ranges::lower_bound(owners, suspect) - owners.begin();
    if (feature.levels.empty() && std::abs(correlation_with(samples.x.col(column), target)) > leak_correlation) {
      names.push_back("'" + feature.name + "'");
    }
  }
  if (names.empty()) return;
  warnings.insert(warnings.begin(),
                  fmt::format("{} all but equals the target (correlation above {}). If it is not known when you "
                              "predict, it leaks the answer: add it to data.ignore.",
                              (names.size() > 1 ? "Each of " : "") + first_few(names, 8), leak_correlation));
}

}  // namespace flockfit::data
