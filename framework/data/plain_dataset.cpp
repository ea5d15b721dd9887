#include "data/plain_dataset.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/wording.hpp"
#include "data/encoding.hpp"
#include "data/row_times.hpp"
#include "data/screening.hpp"
#include "data/test_split.hpp"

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

// A row without a date stays beside the one above it, as under a merged cell. Empty if there are no dates.
std::vector<double> times_of_rows(const Table& table, const std::vector<const Column*>& dates) {
  if (dates.empty()) return {};
  std::vector<double> times = row_times(table, dates).values;
  double latest = *std::ranges::find_if(times, [](double time) { return !std::isnan(time); });
  for (double& time : times) latest = time = std::isnan(time) ? latest : time;
  return times;
}

// Each row's group is known by its first row. A row without a label is a group of its own.
Indices first_rows_of_groups(const Column& column, const Indices& rows) {
  Indices groups = positions(0, column.values.size());
  std::unordered_map<double, std::size_t> first_rows;
  for (const std::size_t row : rows) {
    if (!std::isnan(column.values[row])) groups[row] = first_rows.try_emplace(column.values[row], row).first->second;
  }
  return groups;
}

Indices groups_of_rows(const Table& table, const std::string& name, const Indices& rows) {
  if (name.empty()) return {};
  const Column& column = table.at(name, "validation.group");
  Indices groups = first_rows_of_groups(column, rows);
  if (std::ranges::all_of(rows, [&](std::size_t row) { return groups[row] == rows.front(); })) {
    throw InputError("validation.group: '{}' puts every row in one group. Name a column that tells groups apart.",
                     column.name);
  }
  return groups;
}

// Numbered after those of the training file. Without the column, each row is a group.
Indices test_file_groups(const Tables& tables, const std::string& name, const Samples& samples) {
  const Column* column = tables.test->find(tables.main.at(name, "validation.group").name);
  Indices rows = samples.rows;
  for (std::size_t& row : rows) --row;
  Indices groups = column != nullptr ? picked(first_rows_of_groups(*column, rows), rows) : rows;
  for (std::size_t& group : groups) group += tables.main.rows();
  return groups;
}

Samples samples_of_rows(const Schema& schema, const Table& table, const Indices& rows, Notes& warnings) {
  const Column& target = trained_column(table, schema.target);
  Samples samples{.x = encode_rows(schema.features, table, rows, warnings),
                  .y = Vector(rows.size()),
                  .offset = Vector::Zero(rows.size()),
                  .rows = rows};
  for (std::size_t sample = 0; sample < rows.size(); ++sample) {
    samples.y[sample] = target.values[rows[sample]];
    ++samples.rows[sample];
  }
  return samples;
}

// Every later date lies outside the training range, where a kernel has nothing to go by.
void leave_out_dates(std::vector<Offer>& offers, Notes& notes) {
  std::erase_if(offers, [&](const Offer& offer) {
    const bool leaves = !offer.named && offer.column->type == ColumnType::time && !is_time_of_day(*offer.column);
    if (leaves) {
      notes.push_back(fmt::format("The dates in '{}' are not a feature. [series] makes lags and calendar features.",
                                  offer.column->name));
    }
    return leaves;
  });
}

std::uint64_t hash_of_sample(const Samples& samples, Eigen::Index row) {
  Hash hash;
  for (const double cell : samples.x.row(row)) hash.add({&cell, 1});
  return hash.add({samples.y.data() + row, 1}).value();
}

// Real tables repeat some rows. Most of them means a table pasted twice, or test rows that were never taken out.
void warn_of_copied_test_rows(Dataset& dataset) {
  std::unordered_multiset<std::uint64_t> unseen;
  for (Eigen::Index row = 0; row < dataset.test.y.size(); ++row) unseen.insert(hash_of_sample(dataset.test, row));
  for (Eigen::Index row = 0; row < dataset.train.y.size(); ++row) unseen.erase(hash_of_sample(dataset.train, row));
  if (2 * unseen.size() >= dataset.test.size()) return;
  dataset.warnings.push_back(
      fmt::format("{} of the {} are training rows too, so the test error says little about new rows. Remove the "
                  "copies, unless new data will repeat in the same way.",
                  dataset.test.size() - unseen.size(), counted(dataset.test.size(), "test row")));
}

void warn_of_early_test_rows(const Tables& tables, const std::vector<const Column*>& dates, Dataset& dataset) {
  const std::vector<const Column*> test_dates = date_columns(*tables.test);
  if (dates.empty() || test_dates.size() != dates.size()) return;
  const double first_test = times_of_rows(*tables.test, test_dates)[dataset.test.rows.front() - 1];
  if (first_test >= times_of_rows(tables.main, dates)[dataset.train.rows.back() - 1]) return;
  dataset.warnings.push_back(fmt::format(
      "The test rows of {} begin before the training rows end, so the model has seen their future. Test on later "
      "rows, or set data.ordered = false if time does not matter.",
      tables.test->path.filename().string()));
}

bool is_in_time_order(const Recipe& recipe, bool has_dates) {
  const bool rolling = recipe.validation.method == Method::rolling;
  if (rolling && recipe.data.ordered == false) {
    throw InputError(
        "validation.method = \"rolling\" needs rows in time order, but data.ordered is false. Leave one out.");
  }
  return recipe.data.ordered.value_or(rolling || has_dates);
}

TestSplit split_in_time_order(const Table& table, const std::vector<const Column*>& dates, Indices rows,
                              const Indices& groups, double fraction, Notes& notes) {
  const std::vector<double> times = times_of_rows(table, dates);
  if (!times.empty()) {
    sort_by_time(rows, times);
    notes.push_back(
        fmt::format("Rows are taken in the order of '{}', and the model is judged on later rows "
                    "than it learns from. To shuffle them, set data.ordered = false.",
                    dates.front()->name));
  }
  if (!groups.empty()) gather_groups(rows, groups);
  return split_at_end(rows, groups, times, fraction);
}

}  // namespace

Dataset plain_dataset(const Tables& tables, const Recipe& recipe, const Column& target) {
  const Table& table = tables.main;
  const std::vector<const Column*> dates = date_columns(table, &target);

  Dataset dataset{.schema = {.target = target.name, .read = table.new_data_options},
                  .ordered = is_in_time_order(recipe, !dates.empty()),
                  .notes = tables.notes()};
  const Indices rows = rows_with_target(table, target, dataset.notes);
  const Indices groups = groups_of_rows(table, recipe.validation.group, rows);
  const double fraction = tables.test ? 0 : recipe.data.test_fraction;
  std::vector<Offer> offers = offered_columns(table, recipe);

  const TestSplit parts = dataset.ordered ? split_in_time_order(table, dates, rows, groups, fraction, dataset.notes)
                                          : split_at_random(rows, groups, fraction, recipe.seed);
  if (dataset.ordered) leave_out_dates(offers, dataset.notes);

  require_varying_target(picked(target.values, parts.train), table, target.name);
  dataset.schema.features = screen_features(offers, parts.train, Use::alone, dataset.notes);
  if (dataset.schema.features.empty()) {
    throw InputError(
        "{} has no column to predict '{}' from. {} To forecast it from its own past, add a [series] table.",
        table.path.string(), target.name, join(dataset.notes, " "));
  }
  Notes about_rare_levels;  // Screening has said this already.
  dataset.train = samples_of_rows(dataset.schema, table, parts.train, about_rare_levels);
  dataset.train.groups = picked(groups, parts.train);
  warn_of_leaks(dataset.schema.features, positions(0, dataset.schema.features.size()), dataset.train, dataset.warnings);
  dataset.test = tables.test
                     ? plain_samples(dataset.schema, *tables.test, dataset.ordered, dataset.notes, dataset.warnings)
                     : samples_of_rows(dataset.schema, table, parts.test, dataset.warnings);
  dataset.test.groups = tables.test && !groups.empty() ? test_file_groups(tables, recipe.validation.group, dataset.test)
                                                       : picked(groups, parts.test);
  dataset.rows = dataset.train.size() + dataset.test.size();
  warn_of_copied_test_rows(dataset);
  if (tables.test && dataset.ordered) warn_of_early_test_rows(tables, dates, dataset);
  return dataset;
}

Samples plain_samples(const Schema& schema, const Table& table, bool ordered, Notes& notes, Notes& warnings) {
  Indices rows = rows_with_target(table, trained_column(table, schema.target), notes);
  if (const std::vector<const Column*> dates = date_columns(table); ordered && !dates.empty()) {
    sort_by_time(rows, times_of_rows(table, dates));
  }
  return samples_of_rows(schema, table, rows, warnings);
}

}  // namespace flockfit::data
