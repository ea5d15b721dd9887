#pragma once

#include <vector>

#include "search/history.hpp"

namespace flockfit::search {

/// A history is the archive of all that was scored. These are the positions of its undominated candidates, by rising
/// first value. Of equals, the earliest stands for all. Failures are left out.
[[nodiscard]] std::vector<std::size_t> undominated(const History& history);

/// The volume that the points dominate, up to `reference`.
[[nodiscard]] double hypervolume(std::vector<std::vector<double>> points, std::vector<double> reference);

}  // namespace flockfit::search
