#include "data/folds.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/error.hpp"
#include "base/random.hpp"
#include "data/groups.hpp"

namespace flockfit::data {
namespace {

/// The units that are assigned to folds: groups, or single samples if there are none. Numbered in order of appearance.
struct FoldUnits {
  Indices of_sample;
  Indices sizes;
  /// By which folds are stratified.
  std::vector<double> mean_targets;
  /// "groups" or "rows", for messages.
  const char* noun = nullptr;

  [[nodiscard]] std::size_t count() const { return sizes.size(); }
};

FoldUnits fold_units(const Samples& samples) {
  const bool grouped = !samples.groups.empty();
  FoldUnits units{.noun = grouped ? "groups" : "rows"};
  std::unordered_map<std::size_t, std::size_t> numbers;
  const Vector targets = target_codes(samples.y);
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    const std::size_t unit =
        grouped ? numbers.try_emplace(samples.groups[sample], numbers.size()).first->second : sample;
    if (unit == units.count()) {
      units.sizes.push_back(0);
      units.mean_targets.push_back(0);
    }
    units.of_sample.push_back(unit);
    units.mean_targets[unit] += (targets[sample] - units.mean_targets[unit]) / ++units.sizes[unit];
  }
  return units;
}

Indices shuffled_units(const FoldUnits& units, bool by_target, Random& random) {
  Indices order = positions(0, units.count());
  random.shuffle(order);
  if (by_target) std::ranges::stable_sort(order, {}, [&](std::size_t unit) { return units.mean_targets[unit]; });
  return order;
}

// Each unit goes to the fold that is smallest so far. Stratifying takes them in order of target, which spreads similar
// targets over the folds. Otherwise large groups go first, so that the small ones can even out the sizes.
Indices assign_folds(const FoldUnits& units, std::size_t folds, bool stratify, Random& random) {
  Indices order = shuffled_units(units, stratify, random);
  if (!stratify && units.count() < units.of_sample.size()) {
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t unit) { return units.sizes[unit]; });
  }
  Indices fold_of_unit(units.count());
  Indices filled(folds);
  Indices turns = positions(0, folds);
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (stratify && place % folds == 0) random.shuffle(turns);
    const std::size_t fold = *std::ranges::min_element(turns, {}, [&](std::size_t each) { return filled[each]; });
    fold_of_unit[order[place]] = fold;
    filled[fold] += units.sizes[order[place]];
  }
  return fold_of_unit;
}

// Gives 0 to `held` units at even intervals of the shuffled or stratified order, and 1 to the training units.
Indices hold_out_units(const FoldUnits& units, std::size_t held, bool stratify, Random& random) {
  const Indices order = shuffled_units(units, stratify, random);
  Indices fold_of_unit(units.count(), 1);
  for (std::size_t place = 0; place < held; ++place)
    fold_of_unit[order[(2 * place + 1) * units.count() / (2 * held)]] = 0;
  return fold_of_unit;
}

// Divides the last `held` units into consecutive folds. Earlier units get the number `folds`, and are never held out.
Indices block_units(const FoldUnits& units, std::size_t held, std::size_t folds) {
  Indices fold_of_unit(units.count(), folds);
  for (std::size_t place = 0; place < held; ++place) fold_of_unit[units.count() - held + place] = place * folds / held;
  return fold_of_unit;
}

// The samples before `held`, less those of a series whose targets were not yet known at the first held origin.
Indices known_before(const Samples& samples, const Indices& held) {
  if (samples.origins.empty()) return positions(0, held.front());
  const double first_origin = std::ranges::min(picked(samples.origins, held));
  const auto unknown = std::ranges::upper_bound(samples.times, first_origin);
  if (unknown == samples.times.begin()) {
    throw InputError(
        "series.horizon: the gap before the first validation fold leaves no rows to train on. Use a shorter "
        "horizon or a longer series.");
  }
  return positions(0, unknown - samples.times.begin());
}

std::size_t holdout_count(const FoldUnits& units, double fraction) {
  if (!(fraction > 0 && fraction < 1)) {
    throw InputError("validation.holdout_fraction is {}. Give a share above 0 and below 1.", fraction);
  }
  if (units.count() < 2) throw InputError("validation.method: a hold-out needs at least 2 training {}.", units.noun);
  return std::clamp<std::size_t>(std::llround(fraction * units.count()), 1, units.count() - 1);
}

void require_units_for_folds(const FoldUnits& units, std::size_t folds, bool rolling) {
  if (folds < (rolling ? 1 : 2)) {
    throw InputError("validation.folds is {}. Give at least 2, or use method = \"holdout\".", folds);
  }
  if (folds > units.count() - (rolling ? 1 : 0)) {
    throw InputError("validation.folds: {} training {} are too few for {} folds. Use fewer folds or more data.",
                     units.count(), units.noun, folds);
  }
}

// Each fold lists its training rows, so memory grows with both numbers.
void require_room_for_folds(std::size_t samples, std::size_t folds) {
  constexpr std::size_t most_listed_rows = 250'000'000;
  if (samples * folds <= most_listed_rows) return;
  throw InputError(
      "validation: {} folds are too many for {} training rows, which can have up to {}. Use method = \"kfold\" with "
      "fewer folds.",
      folds, samples, most_listed_rows / samples);
}

Fold numbered_fold(const Samples& samples, const Indices& fold_of_sample, std::size_t number, bool trains_on_past) {
  Fold fold;
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    if (fold_of_sample[sample] == number) {
      fold.held.push_back(sample);
    } else if (!trains_on_past) {
      fold.train.push_back(sample);
    }
  }
  if (trains_on_past) fold.train = known_before(samples, fold.held);
  return fold;
}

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

std::size_t test_row_count(std::size_t rows, double fraction) {
  if (!(fraction >= 0 && fraction < 1)) {
    throw InputError("data.test_fraction is {}. Give a share from 0 up to, but not including, 1.", fraction);
  }
  if (fraction == 0 || rows < 2) return 0;
  return std::clamp<std::size_t>(std::llround(fraction * static_cast<double>(rows)), 1, rows - 1);
}

}  // namespace

Validation plan_validation(const Samples& samples, const ValidationOptions& options, bool ordered, std::uint64_t seed) {
  Validation plan{options.method.value_or(ordered ? ValidationMethod::rolling : ValidationMethod::kfold),
                  options.scale_per_fold};
  const bool rolling = plan.method == ValidationMethod::rolling;
  ordered = ordered || rolling;
  if (ordered && options.stratify) {
    throw InputError(
        "validation.stratify would shuffle rows that are in time order. Leave it out, or set "
        "data.ordered = false.");
  }
  if (samples.size() < 2) throw InputError("Validation needs at least 2 training rows for its folds.");
  if (plan.method == ValidationMethod::loo && (samples.groups.empty() || leaves_out_single_rows(samples, options)))
    return {ValidationMethod::loo, false};

  const FoldUnits units = fold_units(samples);
  plan.ordered = ordered;
  Random random(seed, "folds");
  const bool stratify = options.stratify || samples.has_classes();
  std::size_t folds = options.folds;
  Indices fold_of_unit;
  if (plan.method == ValidationMethod::holdout) {
    const std::size_t held = holdout_count(units, options.holdout_fraction);
    folds = 1;
    fold_of_unit = ordered ? block_units(units, held, 1) : hold_out_units(units, held, stratify, random);
  } else {
    // A group's other rows would give the row away, so the group is left out.
    if (plan.method == ValidationMethod::loo) {
      plan.method = ValidationMethod::kfold;
      folds = std::max<std::size_t>(units.count(), 2);
    }
    // Groups that the user did not ask for must not make the folds impossible.
    if (options.group.empty() && !samples.groups.empty() && folds <= samples.size()) {
      folds = std::min(folds, std::max<std::size_t>(units.count(), 3) - (rolling ? 1 : 0));
    }
    // The default number of folds is lowered for a table with too few rows.
    if (options.group.empty() && folds == ValidationOptions{}.folds)
      folds = std::clamp<std::size_t>(units.count() - (rolling ? 1 : 0), 2, folds);
    require_units_for_folds(units, folds, rolling);
    require_room_for_folds(samples.size(), folds);
    // Rolling folds cover the later half: a model of the first few rows says little about the final one.
    fold_of_unit = ordered ? block_units(units, rolling ? std::max(folds, units.count() / 2) : units.count(), folds)
                           : assign_folds(units, folds, stratify, random);
  }

  const bool trains_on_past = ordered && plan.method != ValidationMethod::kfold;
  const Indices fold_of_sample = picked(fold_of_unit, units.of_sample);
  for (std::size_t number = 0; number < folds; ++number) {
    plan.folds.push_back(numbered_fold(samples, fold_of_sample, number, trains_on_past));
  }
  return plan;
}

bool leaves_out_single_rows(const Samples& samples, const ValidationOptions& options) {
  if (options.method != ValidationMethod::loo || !options.group.empty() || samples.groups.empty()) return false;
  return are_mostly_alone(samples.groups) &&
         first_rows(first_equal_rows(samples.x)).size() <= first_rows(samples.groups).size();
}

bool train_on_first_rows(const std::vector<Fold>& folds) {
  return !folds.empty() &&
         std::ranges::all_of(folds, [](const Fold& fold) { return fold.train.back() + 1 == fold.train.size(); });
}

Indices subsample(std::size_t size, std::size_t count, std::uint64_t seed) {
  Indices chosen = positions(0, size);
  if (count >= chosen.size()) return chosen;
  Random random(seed, "subsample");
  for (std::size_t place = 0; place < count; ++place) {
    std::swap(chosen[place], chosen[place + random.below(chosen.size() - place)]);
  }
  chosen.resize(count);
  chosen.shrink_to_fit();
  std::ranges::sort(chosen);
  return chosen;
}

Indices subsample_of(const Indices& pool, std::size_t count, std::uint64_t seed) {
  return picked(pool, subsample(pool.size(), count, seed));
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

TestSplit split_by_class(const Indices& rows, const Indices& groups, const std::vector<double>& classes,
                         double fraction, std::uint64_t seed) {
  const auto unit_of = [&](std::size_t row) { return groups.empty() ? row : groups[row]; };
  Indices sizes(classes.size());
  // Each group is dealt out by its first row.
  Indices leaders;
  for (const std::size_t row : rows) {
    if (++sizes[unit_of(row)] == 1) leaders.push_back(row);
  }
  Random(seed, "test split").shuffle(leaders);
  std::ranges::stable_sort(leaders, {}, [&](std::size_t row) { return classes[row]; });

  const double share = static_cast<double>(test_row_count(rows.size(), fraction)) / static_cast<double>(rows.size());
  std::vector<bool> is_test(classes.size());
  double owed = 0;
  for (std::size_t place = 0; place < leaders.size(); ++place) {
    const std::size_t unit = unit_of(leaders[place]);
    const auto size = static_cast<double>(sizes[unit]);
    // The first of each class is always learned. What tiny classes owe for that is not taken from the next class.
    const bool is_first = place == 0 || classes[leaders[place - 1]] != classes[leaders[place]];
    if (is_first) owed = std::min(owed, size / 2);
    owed += share * size;
    is_test[unit] = !is_first && owed >= size / 2;
    if (is_test[unit]) owed -= size;
  }
  TestSplit parts;
  for (const std::size_t row : rows) (is_test[unit_of(row)] ? parts.test : parts.train).push_back(row);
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
