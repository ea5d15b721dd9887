// Rows among and under the data that are not samples.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "io/table/cell_grid.hpp"
#include "io/table/headings.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// Recognizes summaries, footnotes and repeated headers by their text.
class StrayRows {
 public:
  /// `header` is the file's first header row, cell by cell. `levels_are_known` says that "Average" under a column of
  /// words may well be a category that training saw.
  StrayRows(Profile profile, std::vector<std::string> header, bool levels_are_known)
      : profile_(std::move(profile)), header_(std::move(header)), levels_are_known_(levels_are_known) {}

  /// The first of the summaries and footnotes that end the rows from `first` on, or the number of rows.
  [[nodiscard]] std::size_t start_of_footer(const CellGrid& grid, std::size_t first) const;

  /// Repeated headers, comments and subtotals in the rows [first, end).
  [[nodiscard]] std::vector<std::size_t> among(const CellGrid& grid, std::size_t first, std::size_t end) const;

 private:
  [[nodiscard]] bool is_stray_anywhere(const CellGrid& grid, std::size_t row) const;
  [[nodiscard]] bool gives_times_of_peaks(const CellGrid& grid, std::size_t row) const;
  [[nodiscard]] bool is_footer(const CellGrid& grid, std::size_t first, std::size_t row) const;
  [[nodiscard]] bool repeats_header(const CellGrid& grid, std::size_t row) const;

  Profile profile_;
  std::vector<std::string> header_;
  bool levels_are_known_;
};

/// How many of the last rows hold nothing but sums, means or other statistics of the rows above them.
[[nodiscard]] std::size_t count_unlabelled_summaries(const std::vector<Column>& columns);

/// Handles empty rows among the data. Dropping one shifts the later rows, which matters to a series without dates and
/// to aligning predictions, so a note says so. In new data, ",,," is kept as a row of missing values if a sample
/// follows.
class EmptyRows {
 public:
  explicit EmptyRows(bool is_new_data) : is_new_data_(is_new_data) {}

  /// Looks at the data rows [first, end) of the next piece.
  void find(CellGrid& grid, std::size_t first, std::size_t end, Notes& notes);

  /// Inserts the kept empty rows into the columns, which hold the grid's rows from `first` on.
  void restore(const CellGrid& grid, std::size_t first, std::vector<Column>& columns) const;

 private:
  bool is_new_data_;
  /// The numbers of the empty rows that no sample has followed yet, and of those that are kept in this piece.
  std::deque<std::size_t> waiting_;
  std::vector<std::size_t> kept_;
};

}  // namespace flockfit::data
