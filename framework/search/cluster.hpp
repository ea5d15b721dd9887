#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace flockfit::search {

/// The ranks that MPI started. All run the same study and make the same choices; they only divide the costly work.
/// Use it from the main thread.
class Cluster {
 public:
  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;

  /// Every rank calls it with its own bytes, and gets those of all ranks, in their order.
  [[nodiscard]] virtual std::vector<std::string> all_gather(std::string_view mine) = 0;
  /// Finalizes MPI. Every rank calls it, after all its other calls.
  virtual void leave() = 0;

  /// Ends every rank.
  virtual void abort(int status) = 0;

 protected:
  ~Cluster() = default;
};

}  // namespace flockfit::search
