#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "io/table/cell_content.hpp"
#include "io/table/grid.hpp"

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
  explicit Profile(const Grid& grid);

  [[nodiscard]] Content holds(std::size_t column) const {
    return column < contents_.size() ? contents_[column] : Content::nothing;
  }
  void expect(std::size_t column, Content content);

  /// The first column of numbers or times.
  [[nodiscard]] std::optional<std::size_t> first_value_column() const;

  [[nodiscard]] std::size_t usual_filled() const { return usual_filled_; }
  [[nodiscard]] std::size_t usual_width() const { return usual_width_; }

  [[nodiscard]] RowShape shape(const Grid& grid, std::size_t row) const;

 private:
  std::vector<Content> contents_;
  std::size_t usual_filled_ = 0;
  std::size_t usual_width_ = 0;
};

}  // namespace flockfit::data
