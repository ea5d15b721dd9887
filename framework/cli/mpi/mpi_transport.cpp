// MPI's default error handler ends the job, so no call here checks a status.
#include <mpi.h>

#include <numeric>

#include "search/cluster.hpp"

namespace {

class MpiCluster final : public flockfit::search::Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] std::size_t rank() const override { return rank_; }
  [[nodiscard]] std::size_t size() const override { return size_; }

  std::vector<std::string> all_gather(std::string_view mine) override {
    const int count = static_cast<int>(mine.size());
    std::vector<int> counts(size_);
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::vector<int> offsets(size_ + 1);
    std::partial_sum(counts.begin(), counts.end(), offsets.begin() + 1);
    std::string all(offsets.back(), '\0');
    MPI_Allgatherv(mine.data(), count, MPI_BYTE, all.data(), counts.data(), offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
    std::vector<std::string> shares(size_);
    for (int rank = 0; rank < size_; ++rank) {
      shares[rank] = all.substr(offsets[rank], counts[rank]);
    }
    return shares;
  }

  void leave() override { MPI_Finalize(); }
  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  int rank_ = 0;
  int size_ = 1;
};

}  // namespace

extern "C" flockfit::search::Cluster* flockfit_join_cluster() {
  static MpiCluster cluster;
  return &cluster;
}
