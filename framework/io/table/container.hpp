// What a reader module gives the program. The modules link the libraries for .xlsx, .xls and .mat, which take longer
// to load than a prediction does, so each is opened only for a file of its format.
#pragma once

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/table/cell.hpp"
#include "io/table/cell_grid.hpp"

namespace flockfit::data {

/// A sheet or a variable.
struct ContainerPart {
  std::string name;
  bool hidden = false;
  /// Known for variables only. Both are 0 for one that holds no table.
  std::size_t rows = 0;
  std::size_t columns = 0;
  bool single_precision = false;
  /// For a variable that may hold samples but cannot be read: what it is and what to do, as the end of "X is ...".
  std::string why_unreadable;
};

/// The formatting of a sheet that affects how its cells are read.
struct SheetFormatting {
  std::vector<CellRange> merged;
  std::set<std::size_t> hidden_rows;
  std::vector<CellRange> hidden_columns;
  /// Columns in which a cell that is formatted as a time of day goes beyond one day.
  std::set<std::size_t> duration_columns;
};

/// The text that stands for a formula which was saved without being calculated.
inline constexpr std::string_view uncalculated_formula = "#UNCALCULATED";

/// Keeps NaN and the infinities out of number cells.
[[nodiscard]] inline Cell number_cell(double value) {
  if (std::isfinite(value)) return {.kind = CellKind::number, .value = value};
  return {.text = std::isnan(value) ? "NaN" : "inf"};
}

/// Takes the cells of a part row by row, counted from 0, and returns whether it wants more.
using CellSink = std::function<bool(std::size_t row, std::size_t column, const Cell& cell)>;

/// An open file. Everything throws InputError if the file is damaged or beyond the limits.
class Container {
 public:
  Container() = default;
  virtual ~Container() = default;
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;

  [[nodiscard]] virtual const std::vector<ContainerPart>& parts() const = 0;
  /// The formatting is complete only if the sink takes every cell. MATLAB variables have none.
  virtual SheetFormatting read(std::size_t part, const CellSink& sink) = 0;

  /// Swaps the rows and columns of a variable, which may have more columns than a table can.
  virtual void transpose(std::size_t /*part*/) {}
};

enum class FileFormat { text, xlsx, xls, mat };

/// Goes by a file's first bytes, since exports often bear the wrong extension. Throws InputError, with what to do, for
/// a well-known format that cannot be read.
[[nodiscard]] FileFormat format_of(std::string_view first_bytes, const std::filesystem::path& path);

/// Loads the module for a format other than text.
[[nodiscard]] std::unique_ptr<Container> open_container(FileFormat format, const std::filesystem::path& path);

}  // namespace flockfit::data

/// Each module's one export. The caller owns the result.
extern "C" __attribute__((visibility("default"))) flockfit::data::Container* flockfit_open_container(const char* path);
