#pragma once

#include <cmath>
#include <filesystem>

#include "fuzz.hpp"
#include "io/table/container.hpp"
#include "io/table/sheets.hpp"

inline void require_finite_values(const flockfit::data::CellGrid& grid) {
  using namespace flockfit::data;
  for (std::size_t column = 0; column < grid.columns(); ++column) {
    grid.scan(column, 0, grid.rows(), [](std::size_t, const Cell& cell) {
      require(cell.kind == CellKind::text || std::isfinite(cell.value));
      return true;
    });
  }
}

inline void try_workbook(flockfit::data::FileFormat format, const std::filesystem::path& path) {
  flockfit::Notes notes;
  require_finite_values(flockfit::data::read_sheet(*flockfit::data::open_container(format, path), {}, notes));
}
