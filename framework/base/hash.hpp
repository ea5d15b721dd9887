#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

namespace flockfit {

/// A fast hash that is not cryptographic. Journals store its values, so the algorithm must never change.
class Hash {
 public:
  Hash& add(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9e3779b97f4a7c15;
    state_ ^= state_ >> 29;
    return *this;
  }

  Hash& add(std::span<const double> numbers) {
    for (const double number : numbers) add(std::bit_cast<std::uint64_t>(number));
    return add(numbers.size());
  }

  Hash& add(std::string_view bytes) {
    for (std::size_t first = 0; first < bytes.size(); first += sizeof(std::uint64_t)) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes.data() + first, std::min(sizeof word, bytes.size() - first));
      add(word);
    }
    return add(bytes.size());
  }

  [[nodiscard]] std::uint64_t value() const { return state_; }

 private:
  std::uint64_t state_ = 0x243f6a8885a308d3;
};

}  // namespace flockfit
