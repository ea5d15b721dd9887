#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

#include "data/times.hpp"
#include "io/table/read_table.hpp"
#include "support/scratch.hpp"

namespace flockfit::testing {

inline data::Table table_of(std::string_view text, const data::ReadOptions& options = {},
                            const std::vector<data::KnownColumn>& known = {}) {
  return data::read_table(Scratch().file("t.csv", text), options, known);
}

/// A column after the other, as "name: 1 2 _", with words in quotes and _ for a missing cell.
inline std::string spelled(const data::Table& table) {
  std::vector<std::string> columns;
  for (const data::Column& column : table.columns) {
    std::string& text = columns.emplace_back(column.name + ":");
    for (const double value : column.values) {
      if (std::isnan(value)) {
        text += " _";
      } else if (column.type == data::ColumnType::number) {
        text += fmt::format(" {}", value);
      } else if (column.type == data::ColumnType::time) {
        text += " " + data::format_time(value);
      } else {
        text += fmt::format(" '{}'", column.levels.at(static_cast<std::size_t>(value)));
      }
    }
  }
  return join(columns, "; ");
}

inline std::string cells_of(std::string_view text, const data::ReadOptions& options = {},
                            const std::vector<data::KnownColumn>& known = {}) {
  return spelled(table_of(text, options, known));
}

inline std::string notes_of(std::string_view text, const data::ReadOptions& options = {}) {
  return join(table_of(text, options).notes, "\n");
}

}  // namespace flockfit::testing
