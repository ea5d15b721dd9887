// Rows among and under the data that are no samples.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "io/table/grid.hpp"
#include "io/table/profile.hpp"

namespace flockfit::data {

/// Tells such rows by their words.
class StrayRows {
 public:
  /// `header` is the file's first header row, cell by cell. `levels_are_known` says that "Average" under a column of
  /// words may well be a category that training saw.
  StrayRows(Profile profile, std::vector<std::string> header, bool levels_are_known)
      : profile_(std::move(profile)), header_(std::move(header)), levels_are_known_(levels_are_known) {}

  /// The first of the summaries and footnotes that end the rows from `first` on, or the number of rows.
  [[nodiscard]] std::size_t start_of_footer(const Grid& grid, std::size_t first) const;

  /// Repeated headers, comments and subtotals in the rows [first, end).
  [[nodiscard]] std::vector<std::size_t> among(const Grid& grid, std::size_t first, std::size_t end) const;

 private:
  [[nodiscard]] bool is_stray_anywhere(const Grid& grid, std::size_t row) const;
  [[nodiscard]] bool gives_times_of_peaks(const Grid& grid, std::size_t row) const;
  [[nodiscard]] bool is_footer(const Grid& grid, std::size_t first, std::size_t row) const;
  [[nodiscard]] bool repeats_header(const Grid& grid, std::size_t row) const;

  Profile profile_;
  std::vector<std::string> header_;
  bool levels_are_known_;
};

}  // namespace flockfit::data
