#pragma once

#include <algorithm>
#include <vector>

#include "data/samples.hpp"
#include "data/series/time_grid.hpp"

namespace flockfit::data {

/// One column of a series: the slots that have a value, ascending.
struct Track {
  std::vector<Slot> slots;
  std::vector<double> values;

  [[nodiscard]] std::size_t size() const { return slots.size(); }

  void append(Slot slot, double value) {
    slots.push_back(slot);
    values.push_back(value);
  }

  /// How many values there are at or before this slot.
  [[nodiscard]] std::size_t count_until(Slot slot) const {
    if (slots.empty() || slot < slots.front()) return 0;
    if (slot >= slots.back()) return size();
    // Only the gaps leave its place open.
    const Slot most = std::min<Slot>(slot - slots.front() + 1, std::ssize(slots));
    const Slot least = std::max<Slot>(std::ssize(slots) - (slots.back() - slot), 0);
    return std::upper_bound(slots.begin() + least, slots.begin() + most, slot) - slots.begin();
  }

  [[nodiscard]] bool has(Slot slot) const {
    const std::size_t count = count_until(slot);
    return count > 0 && slots[count - 1] == slot;
  }

  /// The last value at or before this slot; NaN if there is none.
  [[nodiscard]] double latest(Slot slot) const {
    const std::size_t count = count_until(slot);
    return count == 0 ? no_value : values[count - 1];
  }

  /// Inside a gap, on the line between its two sides. That looks no further ahead than the next value.
  [[nodiscard]] double bridged(Slot slot) const {
    const std::size_t next = count_until(slot);
    if (next == 0) return no_value;
    if (slots[next - 1] == slot || next == size()) return values[next - 1];
    const double share =
        static_cast<double>(slot - slots[next - 1]) / static_cast<double>(slots[next] - slots[next - 1]);
    return values[next - 1] + share * (values[next] - values[next - 1]);
  }

  /// All that `latest` and `bridged` need for the slots from `first` to `last`.
  [[nodiscard]] Track covering(Slot first, Slot last) const {
    const std::size_t end = count_until(last);
    const std::size_t begin = std::max<std::size_t>(count_until(first), 1) - 1;
    return {{slots.begin() + begin, slots.begin() + end}, {values.begin() + begin, values.begin() + end}};
  }
};

}  // namespace flockfit::data
