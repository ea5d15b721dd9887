#include "io/prepare/prepare.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/prepare/columns.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/hour_block.hpp"
#include "io/prepare/row_split.hpp"
#include "io/table/read_table.hpp"
#include "io/table/sheets.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

void require_separate_ranges(const DataOptions& options) {
  const ReadOptions& read = options.read;
  const bool on_one_sheet = options.test_path.empty() && read.test_variables.empty() &&
                            (read.test_sheet.empty() || read.test_sheet == read.sheet);
  if (!on_one_sheet || read.test_range.empty()) return;
  const CellRange train = read.range.empty() ? CellRange{} : parse_range(read.range);
  const CellRange test = parse_range(read.test_range);
  if (std::max(train.first_row, test.first_row) >= std::min(train.end_row, test.end_row) ||
      std::max(train.first_column, test.first_column) >= std::min(train.end_column, test.end_column)) {
    return;
  }
  throw InputError(
      "data.test_range is {}, but training would read those cells of {} too. Set data.range to the header and the "
      "training rows alone.",
      quote(read.test_range), options.path.string());
}

Table read_test_table(const Table& main, const DataOptions& options) {
  ReadOptions read = main.new_data_options;
  read.sheet =
      options.read.test_sheet.empty() && options.test_path.empty() ? options.read.sheet : options.read.test_sheet;
  read.range = options.read.test_range;
  std::vector<KnownColumn> known;
  known.reserve(main.columns.size());
  for (const Column& column : main.columns) known.push_back({column.name, column.type});
  return read_table(options.test_path.empty() ? options.path : options.test_path, read, known);
}

}  // namespace

Tables read_tables(const DataOptions& options) {
  ReadOptions read = options.read;
  read.wanted_columns = options.features;
  read.wanted_columns.insert(read.wanted_columns.end(), options.target.begin(), options.target.end());
  const bool classifies = options.task == TaskKind::classification;
  if (classifies) read.class_columns = options.target;
  Tables tables{read_table(options.path, read)};
  // A target that was guessed, or named by its position, is known only now.
  for (const Column* target : classifies ? target_columns(tables.main, {options}) : std::vector<const Column*>()) {
    if (target->type == ColumnType::number) read.class_columns.push_back(target->name);
  }
  if (classifies && read.class_columns != options.target) tables.main = read_table(options.path, read);
  if (!options.test_path.empty() || options.read.locates_test_rows()) {
    tables.test = read_test_table(tables.main, options);
    require_separate_ranges(options);
  }
  return tables;
}

std::vector<std::string> target_names(const Tables& tables, const DatasetSpec& spec) {
  if (!find_block(tables.main, spec).empty()) return {block_target(spec)};
  std::vector<std::string> names;
  for (const Column* target : target_columns(tables.main, spec)) names.push_back(target->name);
  return names;
}

std::vector<Dataset> prepare(const Tables& tables, const DatasetSpec& spec, const std::string& target) {
  std::vector<Dataset> forms;
  if (is_series(tables, spec)) {
    if (const Column* column = tables.main.find(target); column != nullptr && has_levels(*column)) {
      throw InputError(
          "{}: the target '{}' holds classes, and only numbers can be forecast from their own past. Give "
          "other columns to predict it from, and no [series] table.",
          tables.main.path.string(), target);
    }
    const auto series = std::make_shared<const Series>(prepare_series(tables, spec, target));
    forms = series_datasets(*series, 0, series->train_count, series->history.target.size());
    for (Dataset& form : forms) {
      form.series = series;
      form.split = describe_split(tables, form.test.size() > 0, SplitKind::ordered,
                                  "in time order, as a series always is (data.test_fraction moves the cut).");
    }
  } else {
    forms.push_back(plain_dataset(tables, spec, tables.main.at(target, "data.target")));
  }
  if (spec.data.target.empty() && find_block(tables.main, spec).empty() &&
      target_candidates(tables.main, spec).size() > 1) {
    const std::string note =
        fmt::format("No target was named, so {} is a guess. Name the column to predict with --target or data.target.",
                    quote(target));
    for (Dataset& form : forms) form.notes.insert(form.notes.begin(), note);
  }
  return forms;
}

}  // namespace flockfit::data
