#include "search/cluster.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/shared_library.hpp"

namespace flockfit::search {

std::vector<std::vector<double>> Cluster::share(std::span<const double> mine) {
  std::vector<std::vector<double>> shares;
  for (const std::string& bytes : share_bytes({reinterpret_cast<const char*>(mine.data()), mine.size_bytes()})) {
    std::ranges::copy(bytes, reinterpret_cast<char*>(shares.emplace_back(bytes.size() / sizeof(double)).data()));
  }
  return shares;
}

Cluster* join_cluster() {
  const char* ranks = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (ranks == nullptr || std::string_view(ranks) == "1") return nullptr;
  const auto module = library_folder() / "flockfit_mpi.so";
  if (!std::filesystem::exists(module)) {
    throw Failure("this flockfit was built without MPI. Install Open MPI's development files and build it again.");
  }
  return reinterpret_cast<Cluster* (*)()>(load_symbol(module, "flockfit_join_cluster"))();
}

}  // namespace flockfit::search
