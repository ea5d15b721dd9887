#include <algorithm>

#include "base/error.hpp"
#include "io/table/cell.hpp"
#include "io/table/numbers.hpp"
#include "io/table/sheets.hpp"
#include "io/table/table.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

using Variables = std::vector<const ContainerPart*>;

std::string list_variables(const Variables& variables) {
  constexpr std::size_t most_listed = 30;
  std::vector<std::string> entries;
  for (const ContainerPart* each : variables) {
    if (entries.size() < most_listed)
      entries.push_back(fmt::format("{} ({} x {})", each->name, each->rows, each->columns));
  }
  return join(entries, ", ");
}

const ContainerPart* variable_named(const std::vector<ContainerPart>& parts, const std::string& name) {
  auto found = std::ranges::find(parts, name, &ContainerPart::name);
  if (found == parts.end())
    found = std::ranges::find(parts, name_key(name), [](const auto& each) { return name_key(each.name); });
  if (found == parts.end())
    throw InputError("data.variables: it has no variable {}. {}", quote(name), suggest(name, names_of_all(parts)));
  if (!found->why_unreadable.empty()) throw InputError("{} is {}.", quote(name), found->why_unreadable);
  if (found->rows == 0) throw InputError("data.variables: {} is no real matrix, vector or cell array.", quote(name));
  return &*found;
}

bool is_vector(const ContainerPart* variable) {
  return std::min(variable->rows, variable->columns) == 1;
}

/// A file's only matrix is the table. If it has one matrix and one vector, they are the inputs and the target.
Variables obvious_variables(const std::vector<ContainerPart>& parts, Notes& notes) {
  Variables tables;
  for (const ContainerPart& part : parts) {
    if (part.rows * part.columns > 1) tables.push_back(&part);
  }
  // An unreadable variable may hold the inputs or the target, so going on without it could train the wrong model.
  const auto unreadable = std::ranges::find_if(parts, [](const auto& part) { return !part.why_unreadable.empty(); });
  if (unreadable != parts.end()) {
    throw InputError(
        "{} is {}.{}", quote(unreadable->name), unreadable->why_unreadable,
        tables.empty() ? "" : " To do without it, set data.variables from " + list_variables(tables) + ".");
  }
  if (tables.empty()) throw InputError("it holds no matrix, vector or cell array. Save the samples as a matrix.");
  if (tables.size() == 2 && is_vector(tables[0]) != is_vector(tables[1])) {
    if (is_vector(tables[0])) std::swap(tables[0], tables[1]);
    notes.push_back(fmt::format("the columns are {}. data.variables chooses.", list_variables(tables)));
  } else if (tables.size() > 1) {
    throw InputError(R"(it holds {}. Set data.variables to the inputs and then the target, such as ["{}", "{}"].)",
                     list_variables(tables), tables[0]->name, tables[1]->name);
  }
  return tables;
}

/// The variables that the features and targets name, as in "X" or "Y_2". Empty unless there are at least two.
Variables mentioned_variables(const std::vector<ContainerPart>& parts, const std::vector<std::string>& columns) {
  Variables variables;
  for (const std::string& column : columns) {
    const std::string first = column.substr(0, column.find(':'));
    auto found = std::ranges::find(parts, first, &ContainerPart::name);
    if (found == parts.end()) found = std::ranges::find(parts, first.substr(0, first.rfind('_')), &ContainerPart::name);
    if (found == parts.end() || (found->rows == 0 && found->why_unreadable.empty())) continue;
    if (std::ranges::count(variables, &*found) == 0) variables.push_back(variable_named(parts, found->name));
  }
  return variables.size() > 1 ? variables : Variables{};
}

/// The number of samples: the dimension that all variables share. `transpose` decides if they share both.
std::size_t count_samples(const Variables& variables, std::optional<bool> transpose, Notes& notes) {
  const auto matrix = std::ranges::find_if_not(variables, is_vector);
  const ContainerPart& first = matrix == variables.end() ? *variables.front() : **matrix;
  const auto is_shared = [&](std::size_t length) {
    return std::ranges::all_of(
        variables, [&](const ContainerPart* each) { return each->rows == length || each->columns == length; });
  };
  std::size_t samples = transpose.value_or(false) ? first.columns : first.rows;
  const bool is_row_vector = first.rows == 1 && first.columns > 1 && is_shared(first.columns);
  if (!transpose && (is_row_vector || !is_shared(samples))) {
    samples = first.columns;
  } else if (!transpose && first.columns > first.rows) {
    notes.push_back(fmt::format("{} has more columns than rows. If each column is a sample, set data.transpose = true.",
                                first.name));
  }
  if (!is_shared(samples)) {
    throw InputError("{} differ in their number of samples. Check data.variables and data.transpose.",
                     list_variables(variables));
  }
  return samples;
}

/// In single precision, a mark such as -999.9 is stored as the nearest number that fits.
CellGrid read_variable(Container& file, std::size_t part, const std::vector<std::string>& missing) {
  std::vector<double> marks;
  if (file.parts()[part].single_precision) {
    for (const std::string& mark : missing) marks.push_back(static_cast<float>(read_number(trimmed(mark)).either()));
  }
  GridBuilder builder;
  file.read(part, [&](std::size_t row, std::size_t column, const Cell& cell) {
    builder.put(row, column, std::ranges::count(marks, cell.value) > 0 ? number_cell(no_value) : cell);
    return true;
  });
  return builder.finish();
}

bool has_words_on_top(const CellGrid& grid) {
  for (std::size_t column = 0; grid.rows() > 0 && column < grid.columns(); ++column) {
    if (content_of(grid.at(0, column)) == Content::word) return true;
  }
  return false;
}

std::vector<std::string> column_names(const Variables& variables, const std::vector<CellGrid>& grids) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < grids.size(); ++index) {
    const std::string& name = variables[index]->name;
    const std::size_t columns = grids[index].columns();
    for (std::size_t column = 1; column <= columns; ++column) {
      names.push_back(columns == 1 ? name : fmt::format("{}_{}", name, column));
    }
  }
  return names;
}

/// A cell array's empty rows are not in its grid, so rows are matched by their numbers.
CellGrid side_by_side(const std::vector<CellGrid>& grids, std::size_t samples) {
  RowChunk table;
  std::vector<std::size_t> next(grids.size());
  for (std::size_t number = 1; number <= samples; ++number) {
    for (std::size_t index = 0, left = 0; index < grids.size(); left += grids[index++].columns()) {
      const CellGrid& grid = grids[index];
      if (next[index] == grid.rows() || grid.place(next[index]).number != number) continue;
      for (std::size_t column = 0; column < grid.columns(); ++column)
        table.put(left + column, grid.at(next[index], column));
      ++next[index];
    }
    table.end_row({.number = number});
  }
  return CellGrid(std::move(table));
}

}  // namespace

CellGrid read_variables(Container& file, ReadOptions& options, bool is_new_data, Notes& notes) {
  const std::vector<ContainerPart>& parts = file.parts();
  Variables variables;
  const auto is_present = [&](const std::string& name) {
    return std::ranges::count(parts, name, &ContainerPart::name) > 0;
  };
  if (is_new_data && std::ranges::none_of(options.variables, is_present)) options.variables.clear();
  for (const std::string& name : options.variables) variables.push_back(variable_named(parts, name));
  if (variables.empty()) variables = mentioned_variables(parts, options.wanted_columns);
  if (variables.empty()) variables = obvious_variables(parts, notes);
  options.variables.clear();
  for (const ContainerPart* variable : variables) options.variables.push_back(variable->name);
  const std::size_t samples = count_samples(variables, options.transpose, notes);

  std::vector<CellGrid> grids;
  for (const ContainerPart* variable : variables) {
    const bool swapped = variable->rows != samples || (variable->columns == samples && options.transpose == true);
    if (swapped) file.transpose(variable - parts.data());
    grids.push_back(read_variable(file, variable - parts.data(), options.missing));
  }
  if (grids.size() == 1 && has_words_on_top(grids.front())) return std::move(grids.front());
  if (grids.size() > 1 && grids.back().columns() > 1 && options.wanted_columns.empty() && !is_new_data) {
    notes.push_back(
        fmt::format(R"(only the last column of {0} is the target by default. data.target = "{0}" takes them all.)",
                    variables.back()->name));
  }
  options.header = false;
  // Variables that training did not see, such as those for testing, take its names by position.
  std::vector<std::string> names = column_names(variables, grids);
  if (options.names.empty() || (!names.empty() && std::ranges::count(options.names, names.front()) > 0))
    options.names = std::move(names);
  return grids.size() == 1 ? std::move(grids.front()) : side_by_side(grids, samples);
}

}  // namespace flockfit::data
