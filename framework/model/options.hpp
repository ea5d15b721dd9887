// The tables [model] and [parameters] of a pipeline.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace flockfit::model {

enum class Robust { none, huber, hampel };
inline std::vector<std::string> names_of(Robust) {
  return {"none", "huber", "hampel"};
}

/// 4, or three quarters of the container's memory if that is less.
[[nodiscard]] double default_memory_gb();

struct ModelOptions {
  Robust robust = Robust::none;
  /// Whether the saved model also learns the test rows, once the test figures are taken.
  bool refit = false;
  double memory_gb = default_memory_gb();
  /// A table with more rows than this, or too many for the memory, is trained approximately.
  std::size_t exact_rows = 15000;
  /// Not a key: how many searches share `memory_gb` at once. It limits their threads, and never changes a score.
  std::size_t sharers = 1;
};

template <class Keys>
void list_keys(ModelOptions& options, Keys&& keys) {
  keys("robust", options.robust);
  keys("refit", options.refit);
  keys("memory_gb", options.memory_gb);
  keys("exact_rows", options.exact_rows);
}

/// A fixed number has low == high.
struct Range {
  double low = 0;
  double high = 0;
};

/// By name: "gamma", "rbf.sigma" for a part of a kernel, "sigma[cement]" for one feature's value.
using Ranges = std::map<std::string, Range>;

}  // namespace flockfit::model
