// What a study gives each of its searches.
#pragma once

#include <atomic>
#include <cstdint>
#include <flockfit/spec.hpp>
#include <span>
#include <string>

#include "base/random.hpp"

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

  /// Whether earlier runs recorded nothing.
  [[nodiscard]] virtual bool empty() const = 0;
  [[nodiscard]] virtual Entry find(std::uint64_t key) const = 0;

  virtual void record(std::uint64_t key, std::span<const double> numbers) = 0;
  /// Makes what has been recorded survive the end of the process.
  virtual void flush() {}

  /// How many evaluations were answered from the store. The searches count them.
  std::atomic<std::size_t> reused = 0;
};

class Cluster;

/// What all searches of a study share. Any of these may be null.
struct Services {
  ScoreStore* store = nullptr;
  Cluster* cluster = nullptr;
  Progress* progress = nullptr;
};

/// Which of a study's searches this is.
struct Context {
  /// Part of the key of its scores in the journal, so it must be the same after a resume.
  std::string name;
  /// The optimizers' random streams depend on this and on the stage's position alone.
  std::uint64_t seed = 0;
  Services services;

  /// The context of a search on other rows, or with another kernel or box.
  [[nodiscard]] Context part(const std::string& label) const { return {name + "/" + label, seed, services}; }

  /// The context of the same search with other random numbers. Repeat 0 keeps the seed.
  [[nodiscard]] Context repeat(std::size_t index) const {
    return {name, index == 0 ? seed : Random(seed, "repeat " + std::to_string(index)).bits() >> 33, services};
  }

  void expect(std::size_t evaluations) const {
    if (services.progress != nullptr) services.progress->expect(static_cast<std::int64_t>(evaluations));
  }

  void announce(const std::string& activity) const {
    if (services.progress != nullptr) services.progress->announce(activity);
  }
};

}  // namespace flockfit::search
