#pragma once

#include <cstddef>
#include <vector>

#include "data/read_options.hpp"
#include "io/table/grid.hpp"
#include "io/table/profile.hpp"

namespace flockfit::data {

/// Rows of a grid. Those before the header rows, or before the data if there are none, are titles.
struct Layout {
  std::vector<std::size_t> header_rows;
  std::size_t first_data_row = 0;
  /// True if nothing but data.header could make sure of the header, since its names are mostly numbers.
  bool doubtful = false;
};

[[nodiscard]] Layout find_layout(const Grid& grid, const Profile& profile, const ReadOptions& options);

}  // namespace flockfit::data
