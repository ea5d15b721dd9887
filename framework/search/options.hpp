// What a pipeline says about a search, whatever is searched.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace flockfit::search {

/// In each field, 0 means that it is not set.
struct Limits {
  std::size_t evaluations = 0;
  /// The first stage's length, not counting its first population.
  std::size_t generations = 0;
  std::size_t patience = 0;
  double tolerance = 0;
  double seconds = 0;
};

template <class Keys>
void list_keys(Limits& limits, Keys&& keys) {
  keys("evaluations", limits.evaluations);
  keys("generations", limits.generations);
  keys("patience", limits.patience);
  keys("tolerance", limits.tolerance);
  keys("seconds", limits.seconds);
}

struct IslandOptions {
  std::size_t count = 1;
  std::size_t exchange_every = 5;
  /// Dealt to the islands in turn, in place of the chain's first optimizer.
  std::vector<std::string> optimizers;
};

template <class Keys>
void list_keys(IslandOptions& options, Keys&& keys) {
  keys("count", options.count);
  keys("exchange_every", options.exchange_every);
  keys("optimizers", options.optimizers);
}

}  // namespace flockfit::search
