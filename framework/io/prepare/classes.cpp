#include "io/prepare/classes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// Each class takes a column in the targets and in every model's weights.
constexpr std::size_t most_classes = 200;

std::pair<double, std::string> label_order(const std::string& label) {
  const double number = plain_number(label);
  return {std::isnan(number) ? HUGE_VAL : number, label};
}

}  // namespace

std::vector<std::string> learned_classes(const Column& target, const Indices& rows, Notes& warnings) {
  Indices counts(target.levels.size());
  for (const std::size_t row : rows) ++counts[static_cast<std::size_t>(target.values[row])];
  std::vector<std::string> classes;
  std::vector<std::string> lone;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    if (counts[level] > 0) classes.push_back(target.levels[level]);
    if (counts[level] == 1) lone.push_back(quote(target.levels[level]));
  }
  if (classes.size() > most_classes) {
    throw InputError(
        "the target '{}' has {} classes, and the limit is {}. Merge the rare ones, or if it is a number, "
        "leave data.task out.",
        target.name, classes.size(), most_classes);
  }
  if (!lone.empty()) {
    warnings.push_back(fmt::format(
        "One training row is too few to learn or validate a class: {}. Check the spelling, merge it with another, or "
        "give more rows.",
        first_few(lone, 8)));
  }
  std::ranges::sort(classes, {}, label_order);
  return classes;
}

Matrix class_indicators(const Schema& schema, const Table& table, const Indices& rows) {
  Notes said_elsewhere;
  return indicators_of(feature_cells({schema.target, schema.classes}, table, rows, said_elsewhere),
                       schema.classes.size());
}

void note_unknown_classes(const Table& table, Dataset& dataset) {
  const Column& target = trained_column(table, dataset.schema.target);
  std::set<std::string> labels;
  for (std::size_t sample = 0; sample < dataset.test.size(); ++sample) {
    if (!dataset.test.y.row(sample).isZero(0)) continue;
    const std::size_t row = dataset.test.rows[sample];
    labels.insert(
        quote(dataset.unknown_classes[row] = target.levels[static_cast<std::size_t>(target.values[row - 1])]));
  }
  if (labels.empty()) return;
  dataset.warnings.push_back(fmt::format(
      "Only test rows have the class {}, so the model cannot predict it. That makes {} wrong, which the log loss "
      "leaves out.",
      first_few(std::vector(labels.begin(), labels.end()), 8), counted(dataset.unknown_classes.size(), "row")));
}

void warn_of_class_codes(const Column& target, const Indices& rows, Notes& warnings) {
  constexpr std::size_t most_codes = 10;
  std::set<double> values;
  for (const std::size_t row : rows) {
    values.insert(target.values[row]);
    if (values.size() > most_codes || target.values[row] != std::round(target.values[row])) return;
  }
  if (rows.size() < 3 * values.size()) return;
  warnings.push_back(fmt::format(
      R"({} has only {} whole values, and is regressed as a number. If they stand for classes, set data.task = )"
      R"("classification". data.task = "regression" ends this warning.)",
      quote(target.name), values.size()));
}

}  // namespace flockfit::data
