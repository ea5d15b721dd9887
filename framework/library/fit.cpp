// `fit` of the public API: turns arrays into a table, and results into plain values.
#include "tune/fit.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "io/prepare/prepare.hpp"
#include "library/tables.hpp"

namespace flockfit {
namespace tables {
namespace {

/// Appends underscores to the column's name until no other column has it, and returns that name.
std::string add_column(data::Table& table, data::Column column) {
  while (std::ranges::count(table.columns, column.name, &data::Column::name) > 0) column.name += '_';
  return table.columns.emplace_back(std::move(column)).name;
}

data::Column target_column(const Samples& samples) {
  data::Column column{.name = samples.target_name, .values = {samples.y.begin(), samples.y.end()}};
  if (!std::ranges::all_of(samples.y, [](double value) { return std::isfinite(value); })) {
    throw InputError("y holds NaN or an infinite value; leave those rows out");
  }
  if (samples.labels.empty()) return column;
  if (!samples.y.empty()) throw InputError("the samples have both y and labels; give one of them");
  column.type = data::ColumnType::category;
  std::unordered_map<std::string_view, double> places;
  for (const std::string& label : samples.labels) {
    const auto [place, is_new] = places.try_emplace(label, static_cast<double>(places.size()));
    if (is_new) column.levels.push_back(label);
    column.values.push_back(place->second);
  }
  return column;
}

/// Numbers the groups afresh, since a double cannot tell 64-bit identifiers apart.
data::Column group_column(std::span<const std::size_t> groups) {
  data::Column column{.name = "groups"};
  std::unordered_map<std::size_t, double> numbers;
  for (const std::size_t group : groups) {
    column.values.push_back(numbers.try_emplace(group, static_cast<double>(numbers.size())).first->second);
  }
  return column;
}

void require_one_for_each_row(const Samples& samples, std::size_t rows) {
  const std::size_t targets = std::max(samples.y.size(), samples.labels.size());
  if (targets != rows) throw InputError("there are {} targets for {} rows", targets, rows);
  for (const auto& [name, size] : {std::pair{"groups", samples.groups.size()}, {"weights", samples.weights.size()}}) {
    if (size != 0 && size != rows) throw InputError("there are {} {} for {} rows", size, name, rows);
  }
}

/// Removes the rows of weight 0 from the table. Returns the weights of the others, or nothing if they are all equal.
Vector drop_weightless_rows(data::Table& table, std::span<const double> weights) {
  if (weights.empty()) return {};
  Indices rows;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (!std::isfinite(weights[row]) || weights[row] < 0) {
      throw InputError("row {} has the weight {}; weights must be finite and not negative", row + 1, weights[row]);
    }
    if (weights[row] > 0) rows.push_back(row);
  }
  if (rows.empty()) throw InputError("every weight is zero, so there is no row to learn from");
  for (data::Column& column : table.columns) {
    column.values = data::picked(column.values, rows);
    column.offsets = data::picked(column.offsets, rows);
  }
  const Vector kept = Eigen::Map<const Vector>(weights.data(), weights.size())(rows);
  return kept.minCoeff() == kept.maxCoeff() ? Vector() : Vector(kept / kept.maxCoeff());
}

void weigh(data::Dataset& dataset, const Vector& weights) {
  if (weights.size() == 0) return;
  const double mean = weights.mean();
  for (data::Samples* part : {&dataset.train, &dataset.test}) {
    part->weights.resize(part->size());
    for (std::size_t k = 0; k < part->size(); ++k) part->weights[k] = weights[part->rows[k] - 1] / mean;
  }
}

std::map<std::string, double> by_name(const std::vector<tune::Named>& values) {
  std::map<std::string, double> named;
  for (const tune::Named& each : values) named[each.name] = each.value;
  return named;
}

FitResult summary_of(const tune::FitResult& result, const FitSpec& spec) {
  FitResult summary{.model = shared(result.model),
                    .spec = spec,
                    .kernel = result.kernel,
                    .parameters = by_name(result.search.parameters),
                    .importance = by_name(result.importance),
                    .validation_error = result.held_out.headline(),
                    .validation_r2 = result.held_out.r2,
                    .outer_error = result.outer.empty() ? data::no_value : model::mean_errors(result.outer).headline(),
                    .evaluations = result.search.evaluations.list.size(),
                    .stopped_by = result.search.stopped_by,
                    .notes = result.notes,
                    .warnings = result.warnings};
  for (const tune::FrontPoint& point : result.front) summary.front.push_back({shared(point.model), point.score});
  for (const tune::MemberResult& one : result.members) summary.members.push_back({one.member, one.weight, one.error});
  return summary;
}

}  // namespace

Fit fit(data::Table features, const Samples& samples, data::DataOptions options, FitSpec spec, const Runtime& runtime) {
  require_one_for_each_row(samples, features.rows());
  data::Tables all{std::move(features)};
  data::Table& table = all.main;
  const std::string target = add_column(table, target_column(samples));
  table.new_data_options.names = data::names_of_all(table.columns);
  if (!samples.groups.empty()) spec.validation.group = add_column(table, group_column(samples.groups));
  const Vector weights = drop_weightless_rows(table, samples.weights);
  options.target = {target};
  options.task = samples.labels.empty() ? data::TaskKind::regression : data::TaskKind::classification;
  data::resolve_marks(options, spec);

  const Executor executor(runtime.threads, runtime.stop);
  auto forms = std::make_shared<std::vector<data::Dataset>>();
  forms->push_back(data::plain_dataset(all, {options, spec.validation, {}, spec.seed}, table.at(target, "the target")));
  weigh(forms->front(), weights);
  const tune::FitPlan plan = tune::resolve(
      std::move(spec), host::Catalog(runtime.plugin_folders).with_plugins(runtime.plugins), std::move(forms));
  tune::FitResult result = tune::fit(plan, {.seed = plan.spec.seed, .services = {.progress = runtime.progress}});
  return {summary_of(result, plan.spec), std::move(result)};
}

}  // namespace tables

inline namespace library {

FitResult fit(const Samples& samples, const FitSpec& spec, const Runtime& runtime) {
  if (spec.landscape_grid > 0) throw InputError("landscape_grid is for reports, which only the program writes");
  const std::size_t rows = std::max(samples.y.size(), samples.labels.size());
  const std::string_view target = samples.labels.empty() ? "y" : "labels";
  if (rows < 2) throw InputError("{} has {}, and a fit needs at least 2 rows", target, counted(rows, "value"));
  if (samples.x.empty() || samples.x.size() % rows != 0) {
    throw InputError("x has {} values, which do not make one row for each of the {} in {}", samples.x.size(), rows,
                     target);
  }
  const std::size_t features = samples.x.size() / rows;
  std::vector<std::string> names = samples.feature_names;
  if (!names.empty() && names.size() != features) {
    throw InputError("there are {} feature names for {} features", names.size(), features);
  }
  while (names.size() < features) names.push_back(fmt::format("x{}", names.size() + 1));
  return tables::fit(tables::table_of({samples.x, std::move(names), samples.levels}), samples,
                     {.ordered = samples.in_time_order, .test_fraction = 0}, spec, runtime)
      .summary;
}

}  // namespace library
}  // namespace flockfit
