#include "data/test_split.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/random.hpp"
#include "data/samples.hpp"

namespace flockfit::data {
namespace {

// The place nearest to `cut`, and within `reach` of it, where the rows' labels change. Both parts keep a row.
template <class Label>
std::size_t nearest_boundary(const Indices& rows, const std::vector<Label>& labels, std::size_t cut,
                             std::size_t reach) {
  const auto is_boundary = [&](std::size_t place) {
    return place > 0 && place < rows.size() && labels[rows[place - 1]] != labels[rows[place]];
  };
  for (std::size_t distance = 0; distance <= reach; ++distance) {
    if (is_boundary(cut + distance)) return cut + distance;
    if (distance < cut && is_boundary(cut - distance)) return cut - distance;
  }
  return cut;
}

}  // namespace

std::size_t test_row_count(std::size_t rows, double fraction) {
  if (!(fraction >= 0 && fraction < 1)) {
    throw InputError("data.test_fraction is {}. Give a share from 0 up to, but not including, 1.", fraction);
  }
  if (fraction == 0 || rows < 2) return 0;
  return std::clamp<std::size_t>(std::llround(fraction * static_cast<double>(rows)), 1, rows - 1);
}

TestSplit split_at_random(const Indices& rows, const Indices& groups, double fraction, std::uint64_t seed) {
  Random random(seed, "test split");
  Indices shuffled = rows;
  if (groups.empty()) {
    random.shuffle(shuffled);
  } else {
    Indices turns = positions(0, groups.size());
    random.shuffle(turns);
    std::ranges::stable_sort(shuffled, {}, [&](std::size_t row) { return turns[groups[row]]; });
  }
  std::vector<bool> is_test(rows.empty() ? 0 : std::ranges::max(rows) + 1);
  for (const std::size_t row : split_at_end(shuffled, groups, {}, fraction).test) is_test[row] = true;
  TestSplit parts;
  for (const std::size_t row : rows) (is_test[row] ? parts.test : parts.train).push_back(row);
  return parts;
}

TestSplit split_at_end(const Indices& rows, const Indices& groups, const std::vector<double>& times, double fraction) {
  const std::size_t held = test_row_count(rows.size(), fraction);
  std::size_t cut = rows.size() - held;
  if (held > 0 && !times.empty()) cut = nearest_boundary(rows, times, cut, std::min(held, cut) / 2);
  if (held > 0 && !groups.empty()) cut = nearest_boundary(rows, groups, cut, rows.size());
  return {{rows.begin(), rows.begin() + cut}, {rows.begin() + cut, rows.end()}};
}

void sort_by_time(Indices& rows, const std::vector<double>& times) {
  const auto time_of = [&](std::size_t row) { return times[row]; };
  if (!rows.empty() && time_of(rows.back()) < time_of(rows.front())) std::ranges::reverse(rows);
  if (!std::ranges::is_sorted(rows, {}, time_of)) std::ranges::stable_sort(rows, {}, time_of);
}

void gather_groups(Indices& rows, const Indices& groups) {
  Indices first_places(groups.size());
  for (std::size_t place = rows.size(); place-- > 0;) first_places[groups[rows[place]]] = place;
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return first_places[groups[row]]; });
}

}  // namespace flockfit::data
