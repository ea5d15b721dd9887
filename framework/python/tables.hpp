#pragma once

#include <string>
#include <vector>

#include "io/table/cell.hpp"
#include "io/table/table.hpp"

namespace flockfit::python {

/// A column of a data frame, before its type is decided.
struct FrameColumn {
  std::string name;
  data::CellKind kind = data::CellKind::text;
  /// One of the two has the cells. NaN and empty text are missing.
  std::vector<double> numbers;
  std::vector<std::string> texts;
  /// Whether the frame says that it holds categories.
  bool is_category = false;

  [[nodiscard]] std::size_t size() const { return kind == data::CellKind::text ? texts.size() : numbers.size(); }
};

/// Reads the cells as those of a workbook are read. `known` is empty for training rows. Throws InputError.
[[nodiscard]] data::Table read_frame(const std::vector<FrameColumn>& columns, const data::ReadOptions& options,
                                     const std::vector<data::KnownColumn>& known);

}  // namespace flockfit::python
