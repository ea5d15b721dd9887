#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/folds.hpp"
#include "data/groups.hpp"
#include "io/prepare/beside_spectrum.hpp"
#include "io/prepare/classes.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/prepare.hpp"
#include "io/prepare/row_split.hpp"
#include "io/prepare/row_times.hpp"
#include "io/prepare/screening.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

Indices rows_with_target(const Table& table, const Column& target, Notes& notes) {
  Indices rows = positions(0, table.rows());
  const std::size_t dropped = std::erase_if(rows, [&](std::size_t row) { return std::isnan(target.values[row]); });
  if (rows.empty()) {
    throw InputError("{}: no row has a value for the target '{}'. Fill it in, or name another with data.target. {}",
                     table.path.string(), target.name, join(table.notes, " "));
  }
  if (dropped > 0) {
    notes.push_back(fmt::format("Dropped {} of {} without a value for '{}'.", counted(dropped, "row"),
                                table.path.filename().string(), target.name));
  }
  return rows;
}

// The groups of the test file, numbered after the training file's. If it lacks the identifier, each row is a group.
Indices test_file_groups(const Tables& tables, const Split& split, const Samples& samples) {
  const Column* column = split.identifiers.empty() ? nullptr : tables.test->find(split.identifiers.front());
  Indices rows = samples.rows;
  for (std::size_t& row : rows) --row;
  Indices groups = column != nullptr ? groups_of_labels(picked(column->values, rows)) : rows;
  for (std::size_t& group : groups) group += tables.main.rows();
  return groups;
}

Samples samples_of_rows(const Schema& schema, const Table& table, const Indices& rows, Notes& warnings) {
  const Column& target = trained_column(table, schema.target);
  Samples samples{.x = feature_matrix(schema.features, table, rows, warnings),
                  .y = Vector(rows.size()),
                  .offset = Vector::Zero(rows.size()),
                  .rows = rows};
  for (std::size_t sample = 0; sample < rows.size(); ++sample) {
    samples.y(sample, 0) = target.values[rows[sample]];
    ++samples.rows[sample];
  }
  if (!schema.classes.empty()) samples.y = class_indicators(schema, table, rows);
  return samples;
}

void leave_out_dates(std::vector<ColumnRef>& predictors, Notes& notes) {
  std::erase_if(predictors, [&](const ColumnRef& predictor) {
    const bool leaves = is_unnamed_date(predictor);
    if (leaves) {
      notes.push_back(fmt::format("The dates in '{}' are not a feature. [series] makes lags and calendar features.",
                                  predictor.column->name));
    }
    return leaves;
  });
}

// An identifier that groups the rows is no use as a feature: no held-out row has a value that training saw.
void leave_out_identifiers(std::vector<ColumnRef>& predictors, const Split& split, Notes& notes) {
  for (const std::string& name : split.identifiers) {
    if (std::erase_if(predictors, [&](const ColumnRef& predictor) { return predictor.column->name == name; }) == 0)
      continue;
    notes.push_back(
        fmt::format("{} groups the rows, and is no feature. To use it as one, name it in data.features.", quote(name)));
  }
}

// Adds a missingness indicator to each number that often lacks a value, since that may say something about the target.
void mark_often_missing(std::vector<Feature>& features, const Table& table, const Indices& rows, Notes& notes) {
  std::unordered_set<std::string_view> gappy;
  for (const Column& column : table.columns) {
    if (!has_levels(column) && is_often_empty(column, rows)) gappy.insert(column.name);
  }
  std::vector<std::string> names;
  for (Feature& feature : features) {
    feature.marks_missing = gappy.contains(feature.name) && !feature.empty_is_zero;
    if (feature.marks_missing) names.push_back(quote(feature.name));
  }
  if (!names.empty()) {
    notes.push_back(
        fmt::format("The model is also told where {} is missing (data.mark_missing).", first_few(names, 8)));
  }
}

// A few test rows may equal training rows by chance. If most do, the table was pasted twice or the test rows were left
// in.
void warn_of_copied_test_rows(Dataset& dataset) {
  const std::size_t copies =
      count_known_rows(dataset.train.x, target_codes(dataset.train.y), dataset.test.x, target_codes(dataset.test.y));
  if (2 * copies <= dataset.test.size()) return;
  dataset.warnings.insert(
      dataset.warnings.begin(),
      fmt::format("{} of the {} are training rows too, so the test error says little about new rows. Remove the "
                  "copies, unless new data will repeat in the same way.",
                  copies, counted(dataset.test.size(), "test row")));
}

void warn_of_early_test_rows(const Tables& tables, const std::vector<const Column*>& dates, Dataset& dataset) {
  const std::vector<const Column*> test_dates = date_columns(*tables.test);
  if (dates.empty() || test_dates.size() != dates.size()) return;
  const double first_test = times_of_rows(*tables.test, test_dates)[dataset.test.rows.front() - 1];
  if (first_test >= times_of_rows(tables.main, dates)[dataset.train.rows.back() - 1]) return;
  dataset.warnings.insert(
      dataset.warnings.begin(),
      fmt::format(
          "The test rows of {} begin before the training rows end, so the model has seen their future. Test on later "
          "rows, or set data.ordered = false if time does not matter.",
          tables.test->path.filename().string()));
}

}  // namespace

Notes Tables::notes() const {
  Notes all = main.notes;
  if (test) append(all, test->notes);
  return all;
}

void resolve_marks(DataOptions& options, const FitSpec& spec) {
  if (spec.automatic || spec.search.effort) options.mark_missing = options.mark_missing.value_or(true);
}

Dataset plain_dataset(const Tables& tables, const DatasetSpec& spec, const Column& target) {
  const Table& table = tables.main;
  Dataset dataset{.schema = {.target = target.name, .read = table.new_data_options}, .notes = tables.notes()};
  std::vector<ColumnRef> predictors = predictor_columns(table, spec);
  const auto [parts, groups, ordered, description] =
      split_rows(tables, spec, target, predictors, rows_with_target(table, target, dataset.notes));
  dataset.ordered = ordered;
  dataset.split = description;
  leave_out_identifiers(predictors, dataset.split, dataset.notes);
  if (dataset.ordered) leave_out_dates(predictors, dataset.notes);

  require_varying_target(picked(target.values, parts.train), table, target.name);
  if (has_levels(target)) dataset.schema.classes = learned_classes(target, parts.train, dataset.warnings);
  if (!has_levels(target) && !spec.data.task) warn_of_class_codes(target, parts.train, dataset.warnings);
  dataset.schema.features = screen_features(predictors, parts.train, Use::alone, dataset.notes);
  if (spec.data.mark_missing == true) mark_often_missing(dataset.schema.features, table, parts.train, dataset.notes);
  if (dataset.schema.features.empty()) {
    throw InputError(
        "{} has no column to predict '{}' from. {} To forecast it from its own past, add a [series] table.",
        table.path.string(), target.name, join(dataset.notes, " "));
  }
  Notes about_rare_levels;  // Screening has said this already.
  dataset.train = samples_of_rows(dataset.schema, table, parts.train, about_rare_levels);
  dataset.train.groups = picked(groups, parts.train);
  warn_of_leaks(dataset.schema.features, positions(0, dataset.schema.features.size()), dataset.train, dataset.warnings);
  if (spec.data.features.empty()) warn_of_columns_beside_spectrum(dataset);
  dataset.test = tables.test
                     ? plain_samples(dataset.schema, *tables.test, dataset.ordered, dataset.notes, dataset.warnings)
                     : samples_of_rows(dataset.schema, table, parts.test, dataset.warnings);
  dataset.test.groups = tables.test && !groups.empty() ? test_file_groups(tables, dataset.split, dataset.test)
                                                       : picked(groups, parts.test);
  dataset.rows = dataset.train.size() + dataset.test.size();
  if (has_levels(target)) note_unknown_classes(tables.test ? *tables.test : table, dataset);
  warn_of_copied_test_rows(dataset);
  if (tables.test && dataset.ordered) warn_of_early_test_rows(tables, date_columns(table, &target), dataset);
  return dataset;
}

Samples plain_samples(const Schema& schema, const Table& table, bool ordered, Notes& notes, Notes& warnings) {
  Indices rows = rows_with_target(table, trained_column(table, schema.target), notes);
  if (const std::vector<const Column*> dates = date_columns(table); ordered && !dates.empty()) {
    sort_by_time(rows, times_of_rows(table, dates));
  }
  EmptyColumnWatch watch(schema);
  watch.look_at(table);
  append(warnings, watch.warnings());
  return samples_of_rows(schema, table, rows, warnings);
}

}  // namespace flockfit::data
