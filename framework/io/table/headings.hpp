// Finds the header rows of a grid (header_layout.cpp), and names its columns (headings.cpp).
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "data/read_options.hpp"
#include "io/table/cell.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/read_table.hpp"

namespace flockfit::data {

/// Titles and names are looked for in this many rows.
inline constexpr std::size_t head_rows = 400;

/// How the cells of a row agree with what their columns hold.
struct RowShape {
  std::size_t filled = 0;
  std::size_t words = 0;
  /// Numbers and times in columns that are not words.
  std::size_t fits = 0;
  /// Words among numbers or times, and times among numbers.
  std::size_t clashes = 0;
  /// The clashes that read like a name, unlike "<0.5" or "#DIV/0!".
  std::size_t names = 0;
  /// The first column with content.
  std::size_t leading = 0;
};

/// What the first data rows of a file are like, which tells data from titles, names and footnotes.
class Profile {
 public:
  Profile() = default;
  explicit Profile(const CellGrid& grid);

  [[nodiscard]] Content holds(std::size_t column) const {
    return column < contents_.size() ? contents_[column] : Content::nothing;
  }
  void expect(std::size_t column, Content content);

  /// The first column of numbers or times.
  [[nodiscard]] std::optional<std::size_t> first_value_column() const;

  [[nodiscard]] std::size_t usual_filled() const { return usual_filled_; }
  [[nodiscard]] std::size_t usual_width() const { return usual_width_; }

  [[nodiscard]] RowShape shape(const CellGrid& grid, std::size_t row) const;

 private:
  std::vector<Content> contents_;
  std::size_t usual_filled_ = 0;
  std::size_t usual_width_ = 0;
};

/// Which rows of a grid are the header, and where the data starts. Any rows before both are titles.
struct HeaderLayout {
  std::vector<std::size_t> header_rows;
  std::size_t first_data_row = 0;
  /// True if the header is mostly numbers, and so could be a sample.
  bool doubtful = false;
};

[[nodiscard]] HeaderLayout find_header_layout(const CellGrid& grid, const Profile& profile, const ReadOptions& options);

/// A column of the grid that belongs to the table.
struct Heading {
  std::size_t column = 0;
  std::string name;
  std::vector<std::string> aliases;
  /// Set if training saw this column.
  std::optional<ColumnType> known_type;
  /// Whether its cells are labels, even if they are numbers.
  bool holds_classes = false;
};

struct Headings {
  std::vector<Heading> columns;
  /// How many cells a row of text should have.
  std::size_t width = 0;
};

/// Chooses the table's columns and gives each a name of its own. Throws InputError if a file without a header does
/// not have the columns of `options.names`.
[[nodiscard]] Headings find_headings(const CellGrid& grid, const Profile& profile, const HeaderLayout& layout,
                                     const ReadOptions& options, const std::vector<KnownColumn>& known, Notes& notes);

}  // namespace flockfit::data
