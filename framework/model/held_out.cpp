#include "model/held_out.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_map>
#include <unordered_set>

#include "base/random.hpp"

namespace flockfit::model {

Indices rows_to_hold_out(const data::Samples& samples, const data::Validation& validation, const Indices& pool,
                         std::uint64_t seed) {
  // More rows would not calibrate an interval noticeably better.
  constexpr std::size_t enough = 2000;
  Indices rows;
  if (follows_time(validation)) {
    for (const data::Fold& fold : validation.folds) rows.insert(rows.end(), fold.held.begin(), fold.held.end());
    return intersection(rows, pool);
  }
  if (samples.groups.empty()) return data::subsample_of(pool, enough, seed);

  std::unordered_map<std::size_t, std::size_t> sizes;
  for (const std::size_t row : pool) {
    if (++sizes[samples.groups[row]] == 1) rows.push_back(row);
  }
  Random(seed, "held groups").shuffle(rows);
  std::size_t groups = 0;
  for (std::size_t held = 0; groups < rows.size() && held < enough; ++groups)
    held += sizes[samples.groups[rows[groups]]];
  rows.resize(groups);
  return with_their_groups(samples, rows);
}

bool follows_time(const data::Validation& validation) {
  return validation.ordered && !validation.folds.empty();
}

Indices with_their_groups(const data::Samples& samples, const Indices& rows) {
  if (samples.groups.empty()) return rows;
  std::unordered_set<std::size_t> groups;
  for (const std::size_t row : rows) groups.insert(samples.groups[row]);
  Indices members = data::positions(0, samples.size());
  std::erase_if(members, [&](std::size_t row) { return !groups.contains(samples.groups[row]); });
  return members;
}

Indices intersection(const Indices& a, const Indices& b) {
  Indices rows;
  std::ranges::set_intersection(a, b, std::back_inserter(rows));
  return rows;
}

Indices difference(const Indices& a, const Indices& b) {
  Indices rows;
  std::ranges::set_difference(a, b, std::back_inserter(rows));
  return rows;
}

}  // namespace flockfit::model
