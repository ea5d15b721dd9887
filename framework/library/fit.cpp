// `fit` and `Model` of the public API: turns arrays into samples, and results into plain values.
#include <flockfit/library.hpp>

#include <set>
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "data/groups.hpp"
#include "model/file/model_file.hpp"
#include "tune/fit.hpp"

namespace flockfit {
inline namespace library {

struct Model::State {
  model::Model model;
};

namespace {

Matrix matrix_of(std::span<const double> cells, std::size_t columns) {
  if (columns == 0 || cells.size() % columns != 0) {
    throw InputError("x has {} values, which do not make whole rows of {} features", cells.size(), columns);
  }
  using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  Matrix x = Eigen::Map<const RowMajor>(cells.data(), cells.size() / columns, columns);
  if (x.array().isInf().any()) throw InputError("x holds an infinite value; use NaN for a missing one");
  return x;
}

Indices groups_of(const Samples& samples, const Matrix& x, const ValidationOptions& validation) {
  if (!samples.groups.empty()) {
    Indices groups = data::groups_of_labels({samples.groups.begin(), samples.groups.end()});
    if (samples.in_time_order && !std::ranges::is_sorted(groups)) {
      throw InputError("rows in time order must have each group's rows next to each other");
    }
    return groups;
  }
  if (!validation.auto_group) return {};
  const Indices firsts = data::first_equal_rows(x);
  Indices groups =
      samples.in_time_order ? data::groups_of_equal_neighbours(firsts) : data::groups_of_equal_rows(firsts);
  return data::largest_group(groups) > 1 && data::can_be_split(groups) ? groups : Indices();
}

data::Dataset dataset_of(const Samples& samples, const ValidationOptions& validation) {
  const std::size_t rows = samples.y.size();
  if (rows < 2) throw InputError("y has {} values, and a fit needs at least 2 rows", rows);
  if (samples.x.empty() || samples.x.size() % rows != 0) {
    throw InputError("x has {} values, which is no multiple of the {} rows of y", samples.x.size(), rows);
  }
  const std::size_t features = samples.x.size() / rows;
  if (!samples.feature_names.empty() && samples.feature_names.size() != features) {
    throw InputError("there are {} feature names for {} features", samples.feature_names.size(), features);
  }
  if (!samples.groups.empty() && samples.groups.size() != rows) {
    throw InputError("there are {} groups for {} rows", samples.groups.size(), rows);
  }
  data::Dataset dataset{.schema = {.target = samples.target_name},
                        .train = {.x = matrix_of(samples.x, features),
                                  .y = Eigen::Map<const Vector>(samples.y.data(), rows),
                                  .offset = Vector::Zero(rows),
                                  .rows = data::positions(1, rows + 1)},
                        .test = {.x = Matrix(0, features), .y = Matrix(0, 1)},
                        .rows = rows,
                        .ordered = samples.in_time_order};
  if (!dataset.train.y.allFinite()) throw InputError("y holds NaN or an infinite value; leave those rows out");
  for (std::size_t j = 0; j < features; ++j) {
    dataset.schema.features.push_back(
        {samples.feature_names.empty() ? fmt::format("x{}", j + 1) : samples.feature_names[j]});
  }
  std::set<std::string> names;
  for (const data::Feature& feature : dataset.schema.features) {
    if (!names.insert(feature.name).second) throw InputError("two features are named '{}'", feature.name);
  }
  dataset.train.groups = groups_of(samples, dataset.train.x, validation);
  return dataset;
}

Model shared(model::Model model) {
  return Model(std::make_shared<const Model::State>(Model::State{std::move(model)}));
}

std::map<std::string, double> by_name(const std::vector<tune::Named>& values) {
  std::map<std::string, double> named;
  for (const tune::Named& each : values) named[each.name] = each.value;
  return named;
}

}  // namespace

FitResult fit(const Samples& samples, const FitSpec& spec, const Runtime& runtime) {
  if (spec.landscape_grid > 0) throw InputError("landscape_grid is for reports, which only the program writes");
  const Executor executor(runtime.threads, runtime.stop);
  auto forms = std::make_shared<std::vector<data::Dataset>>();
  forms->push_back(dataset_of(samples, spec.validation));
  FitSpec asked = spec;
  // Groups that the caller gave are treated as those of a named column are.
  if (!samples.groups.empty()) asked.validation.group = "groups";
  const tune::FitPlan plan = tune::resolve(
      std::move(asked), host::Catalog(runtime.plugin_folders).with_plugins(runtime.plugins), std::move(forms));
  tune::FitResult result = tune::fit(plan, {.seed = spec.seed, .services = {.progress = runtime.progress}});
  std::vector<FrontModel> front;
  front.reserve(result.front.size());
  for (tune::FrontPoint& point : result.front) front.push_back({shared(std::move(point.model)), point.score});
  return {.model = shared(std::move(result.model)),
          .front = std::move(front),
          .spec = plan.spec,
          .kernel = result.kernel,
          .parameters = by_name(result.search.parameters),
          .kept_features = result.kept_features,
          .importance = by_name(result.importance),
          .validation_rmse = result.held_out.rmse,
          .validation_r2 = result.held_out.r2,
          .outer_rmse = result.outer.empty() ? data::no_value : model::mean_errors(result.outer).rmse,
          .evaluations = result.search.evaluations.list.size(),
          .stopped_by = result.search.stopped_by,
          .notes = result.notes,
          .warnings = result.warnings};
}

Model Model::from_json(std::string_view text, const Runtime& runtime) {
  host::Catalog catalog = host::Catalog(runtime.plugin_folders).with_plugins(runtime.plugins);
  model::Model model = model::parse_model(text, "the text", catalog);
  if (model.schema.is_series()) throw InputError("the model is of a series, which only the program can forecast");
  return shared(std::move(model));
}

std::string Model::to_json() const {
  return model::to_text(state_->model);
}

std::vector<std::string> Model::features() const {
  return state_->model.schema.feature_names();
}

std::vector<double> Model::predict(std::span<const double> x, const Runtime& runtime) const {
  const Executor executor(runtime.threads);
  const std::vector<data::Feature>& features = state_->model.schema.features;
  const Matrix cells = matrix_of(x, features.size());
  Matrix columns(cells.rows(), data::column_features(features).size());
  for (std::size_t j = 0, first = 0; j < features.size(); first += features[j++].columns()) {
    data::write_feature(features[j], {cells.col(j).begin(), cells.col(j).end()}, columns, first);
  }
  const Matrix predicted = state_->model.predict(columns);
  return {predicted.data(), predicted.data() + predicted.rows()};
}

double Model::half_width(double level) const {
  return state_->model.intervals.half_width(level);
}

}  // namespace library
}  // namespace flockfit
