#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/catalog.hpp"

namespace flockfit::devtools {

struct BenchRequest {
  /// Names or chains.
  std::vector<std::string> optimizers;
  std::size_t dimensions = 10;
  std::size_t evaluations = 5000;
  std::size_t repeats = 10;
  std::uint64_t seed = 0;
};

/// Runs the optimizers on every test function, and returns a table of median scores and mean ranks.
[[nodiscard]] std::string bench_optimizers(const BenchRequest& request, const host::Catalog& catalog);

}  // namespace flockfit::devtools
