#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace flockfit {

/// SplitMix64 (Steele, Lea and Flood 2014). The standard library's distributions differ between implementations, and a
/// seed has to mean the same split and the same search everywhere.
class Random {
 public:
  /// Streams of one seed with different purposes are independent, so drawing from one never shifts another.
  Random(std::uint64_t seed, std::string_view purpose) : state_(seed) {
    for (const char letter : purpose) state_ = bits() ^ static_cast<unsigned char>(letter);
  }

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// In [0, count).
  std::size_t below(std::size_t count) { return static_cast<std::size_t>(uniform() * static_cast<double>(count)); }

  template <class Items>
  void shuffle(Items& items) {
    for (std::size_t left = std::size(items); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace flockfit
