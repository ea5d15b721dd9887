#include "search/cluster.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace flockfit::search {

std::vector<std::vector<double>> Cluster::share(std::span<const double> mine) {
  std::vector<std::vector<double>> shares;
  for (const std::string& bytes : share_bytes({reinterpret_cast<const char*>(mine.data()), mine.size_bytes()})) {
    std::ranges::copy(bytes, reinterpret_cast<char*>(shares.emplace_back(bytes.size() / sizeof(double)).data()));
  }
  return shares;
}

}  // namespace flockfit::search
