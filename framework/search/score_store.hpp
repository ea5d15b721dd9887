#pragma once

#include <atomic>
#include <cstdint>
#include <span>

namespace flockfit::search {

/// Keeps scores from one run of a study to the next. Safe on many threads.
class ScoreStore {
 public:
  struct Entry {
    /// Empty if nothing is stored.
    std::span<const double> numbers;
    /// Whether another release computed them, in which case they may no longer hold.
    bool needs_check = false;
  };

  virtual ~ScoreStore() = default;

  /// What earlier runs recorded.
  [[nodiscard]] virtual bool empty() const = 0;
  [[nodiscard]] virtual Entry find(std::uint64_t key) const = 0;

  virtual void record(std::uint64_t key, std::span<const double> numbers) = 0;

  /// How many evaluations were answered from the store. The searches count them.
  std::atomic<std::size_t> reused = 0;
};

}  // namespace flockfit::search
