#pragma once

#include <cstdint>
#include <string_view>

#include "data/no_value.hpp"

namespace flockfit::data {

/// Only spreadsheets and MATLAB files say that a cell is a number or a time.
enum class CellKind : std::uint8_t { text, number, time };

struct Cell {
  CellKind kind = CellKind::text;
  std::string_view text;
  double value = no_value;

  [[nodiscard]] bool empty() const { return kind == CellKind::text && text.empty(); }
};

}  // namespace flockfit::data
