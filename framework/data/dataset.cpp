#include "data/dataset.hpp"

#include "base/error.hpp"
#include "data/columns.hpp"
#include "data/plain_dataset.hpp"

namespace flockfit::data {
namespace {

Table read_test_table(const Table& main, const DataOptions& options) {
  ReadOptions read = main.new_data_options;
  if (!options.read.test_variables.empty()) read.variables = options.read.test_variables;
  std::vector<KnownColumn> known;
  known.reserve(main.columns.size());
  for (const Column& column : main.columns) known.push_back({column.name, column.type});
  return read_table(options.test_path.empty() ? options.path : options.test_path, read, known);
}

}  // namespace

Tables read_tables(const DataOptions& options) {
  Tables tables{read_table(options.path, options.read)};
  if (!options.test_path.empty() || !options.read.test_variables.empty()) {
    tables.test = read_test_table(tables.main, options);
  }
  return tables;
}

std::vector<std::string> target_names(const Tables& tables, const Recipe& recipe) {
  std::vector<std::string> names;
  for (const Column* target : target_columns(tables.main, recipe)) names.push_back(target->name);
  return names;
}

std::vector<Dataset> prepare(const Tables& tables, const Recipe& recipe, const std::string& target) {
  std::vector<Dataset> forms;
  forms.push_back(plain_dataset(tables, recipe, tables.main.at(target, "data.target")));
  if (forms.front().schema.features.empty()) {
    throw InputError("{} has no column to predict '{}' from. {}", tables.main.path.string(), target,
                     join(forms.front().notes, " "));
  }
  for (Dataset& form : forms) {
    if (tables.test) form.notes.insert(form.notes.begin(), tables.test->notes.begin(), tables.test->notes.end());
    form.notes.insert(form.notes.begin(), tables.main.notes.begin(), tables.main.notes.end());
  }
  return forms;
}

}  // namespace flockfit::data
