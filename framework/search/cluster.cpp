#include "search/cluster.hpp"

#include <cstdlib>
#include <string_view>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/shared_library.hpp"

namespace flockfit::search {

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
