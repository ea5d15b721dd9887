// `Model` of the public API.
#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "library/tables.hpp"
#include "model/file/model_file.hpp"

namespace flockfit {
namespace tables {
namespace {

void use_levels(data::Column& column, const std::vector<std::string>& levels) {
  column.type = data::ColumnType::category;
  column.levels = levels;
  for (const double cell : column.values) {
    if (std::isnan(cell) || (cell >= 0 && cell < static_cast<double>(levels.size()) && cell == std::floor(cell)))
      continue;
    throw InputError("'{}' holds {}, which is no position among its {}", column.name, cell,
                     counted(levels.size(), "level"));
  }
}

/// How many rows are predicted between two checks for a stop request. They take a fraction of a second.
std::size_t rows_of_a_piece(const model::Model& model) {
  std::size_t cells = 1;
  for (const model::Term& term : model.terms) cells += term.centres.size();
  return std::clamp<std::size_t>((1 << 29) / cells, 256, 16384);
}

template <class Item, class Items>
void extend(std::vector<Item>& list, const Items& more) {
  list.insert(list.end(), more.begin(), more.end());
}

void add_piece(const model::Model& model, const Matrix& x, std::optional<double> level, Prediction& all) {
  const Matrix predicted = model.predict(x);
  if (!model.schema.classes.empty()) {
    extend(all.classes, model.decide(predicted));
    for (const auto& row : predicted.rowwise()) extend(all.probabilities, row);
    if (level) extend(all.sets, model.class_sets(predicted, *level));
    return;
  }
  extend(all.values, predicted.col(0));
  if (!level) return;
  const model::Bounded bounded = model.with_intervals(x, predicted, *level);
  extend(all.lower, bounded.lower);
  extend(all.upper, bounded.upper);
}

}  // namespace

data::Table table_of(const Rows& rows) {
  const std::size_t width = rows.feature_names.size();
  if (width == 0 || rows.x.size() % width != 0) {
    throw InputError("x has {} values, which do not make whole rows of {} features", rows.x.size(), width);
  }
  const std::size_t height = rows.x.size() / width;
  data::Table table{.path = "X"};
  table.columns.reserve(width);
  std::set<std::string_view> names;
  for (const std::string& name : rows.feature_names) {
    if (!names.insert(name).second) throw InputError("two features are named '{}'", name);
    table.columns.push_back({.name = name, .values = std::vector<double>(height)});
  }
  const double* cell = rows.x.data();
  for (std::size_t row = 0; row < height; ++row) {
    for (data::Column& column : table.columns) {
      if (std::isinf(*cell)) throw InputError("'{}' holds an infinite value; use NaN for a missing one", column.name);
      column.values[row] = *cell++;
    }
  }
  for (const auto& [name, levels] : rows.levels) {
    const auto column = std::ranges::find(table.columns, name, &data::Column::name);
    if (column == table.columns.end()) throw InputError("there are levels for '{}', which is no feature", name);
    use_levels(*column, levels);
  }
  return table;
}

Model shared(model::Model model) {
  if (model.schema.is_series()) throw InputError("the model is of a series, which only the program can forecast");
  return Model(std::make_shared<const Model::State>(std::move(model)));
}

Prediction predict(const Model& model, const data::Table& table, std::optional<double> level, const Runtime& runtime) {
  const model::Model& trained = model.state().model;
  // Throws if the level is out of range, or higher than the number of held-out rows can support.
  if (level) static_cast<void>(trained.intervals.half_width(*level));
  const Executor executor(runtime.threads, runtime.stop);
  model::ExtrapolationWatch watch = model.state().watch;
  Prediction all{.warnings = table.notes};
  const std::size_t piece = rows_of_a_piece(trained);
  for (std::size_t first = 0; first < table.rows(); first += piece) {
    if (stop_requested()) throw Failure("the prediction was stopped");
    Notes warnings;
    const Indices rows = data::positions(first, std::min(first + piece, table.rows()));
    const Matrix x = data::feature_matrix(trained.schema.features, table, rows, warnings);
    std::erase_if(warnings, [&](const std::string& said) { return std::ranges::count(all.warnings, said) > 0; });
    append(all.warnings, warnings);
    append(all.warnings, watch.look_at(x));
    add_piece(trained, x, level, all);
  }
  append(all.warnings, watch.total());
  data::EmptyColumnWatch empty_columns(trained.schema);
  empty_columns.look_at(table);
  append(all.warnings, empty_columns.warnings());
  return all;
}

}  // namespace tables

inline namespace library {

Model Model::from_json(std::string_view text, const Runtime& runtime) {
  host::Catalog catalog = host::Catalog(runtime.plugin_folders).with_plugins(runtime.plugins);
  return tables::shared(model::parse_model(text, "the text", catalog));
}

std::string Model::to_json() const {
  return model::to_text(state_->model);
}

std::vector<std::string> Model::columns() const {
  const data::Schema& schema = state_->model.schema;
  std::vector<std::string> names = schema.read.names;
  std::erase(names, schema.target);
  return names.empty() ? features() : names;
}

std::vector<std::string> Model::features() const {
  return state_->model.schema.feature_names();
}

std::vector<std::string> Model::classes() const {
  return state_->model.schema.classes;
}

std::vector<double> Model::predict(std::span<const double> x, const Runtime& runtime) const {
  if (!state_->model.schema.classes.empty()) throw InputError("the model predicts classes; call predict_in_full");
  for (const data::Feature& feature : state_->model.schema.features) {
    if (feature.levels.empty()) continue;
    throw InputError("the feature '{}' is a category; call predict_in_full, and give its levels", feature.name);
  }
  return tables::predict(*this, tables::table_of({x, columns()}), {}, {.threads = runtime.threads}).values;
}

Prediction Model::predict_in_full(const Rows& rows, std::optional<double> level, const Runtime& runtime) const {
  const Rows named{rows.x, rows.feature_names.empty() ? columns() : rows.feature_names, rows.levels};
  return tables::predict(*this, tables::table_of(named), level, runtime);
}

}  // namespace library
}  // namespace flockfit
