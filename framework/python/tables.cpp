// From arrays and data frames to tables.
#include "python/tables.hpp"

#include <cmath>
#include <map>

#include "base/error.hpp"
#include "io/table/column_reader.hpp"
#include "python/calls.hpp"

namespace flockfit::python {
namespace {

data::CellGrid grid_of(const std::vector<FrameColumn>& columns) {
  constexpr std::size_t chunk_rows = 4096;
  const std::size_t rows = columns.front().size();
  data::CellGrid grid;
  for (std::size_t first = 0; first < rows; first += chunk_rows) {
    data::RowChunk chunk;
    for (std::size_t row = first; row < std::min(rows, first + chunk_rows); ++row) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        const FrameColumn& column = columns[j];
        if (column.kind == data::CellKind::text) {
          chunk.put(j, {.text = column.texts.at(row)});
        } else if (const double number = column.numbers.at(row); std::isinf(number)) {
          throw InputError("'{}' holds an infinite value; use NaN for a missing one", column.name);
        } else if (!std::isnan(number)) {
          chunk.put(j, {.kind = column.kind, .value = number});
        }
      }
      // A grid leaves out empty rows, so each gets a cell that is never read.
      chunk.put(columns.size(), {.text = "."});
      chunk.end_row({row + 1});
    }
    grid.append(std::move(chunk), 0);
  }
  return grid;
}

FrameColumn column_of_numbers(std::string name, const Array& cells, bool is_time, bool is_category) {
  const auto kind = is_time ? data::CellKind::time : data::CellKind::number;
  return {std::move(name), kind, {cells.data(), cells.data() + cells.size()}, {}, is_category};
}

FrameColumn column_of_texts(std::string name, Texts cells, bool is_category) {
  return {std::move(name), data::CellKind::text, {}, std::move(cells), is_category};
}

}  // namespace

data::Table read_frame(const std::vector<FrameColumn>& columns, const data::ReadOptions& options,
                       const std::vector<data::KnownColumn>& known) {
  if (columns.empty()) throw InputError("X has no columns");
  std::map<std::string_view, data::ColumnType> types;
  for (const data::KnownColumn& column : known) types[column.name] = column.type;
  std::vector<data::Heading> headings;
  for (const FrameColumn& column : columns) {
    data::Heading& heading = headings.emplace_back(data::Heading{headings.size(), column.name});
    if (const auto type = types.find(column.name); type != types.end()) heading.known_type = type->second;
    heading.holds_classes = column.is_category && !heading.known_type;
  }
  const data::CellGrid grid = grid_of(columns);
  data::ColumnReader reader(options, !known.empty());
  data::Table table{.path = "X", .new_data_options = {.missing = options.missing, .not_missing = options.not_missing}};
  table.columns = reader.read(grid, headings, 0, grid.rows(), ',', table.notes);
  reader.store_formats(table.new_data_options);
  return table;
}

void bind_tables(py::module_& module) {
  py::class_<FrameColumn>(module, "Column")
      .def_static("of_numbers", column_of_numbers)
      .def_static("of_texts", column_of_texts);
}

}  // namespace flockfit::python
