#include "data/folds.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/error.hpp"
#include "base/random.hpp"
#include "data/equal_rows.hpp"
#include "data/groups.hpp"

namespace flockfit::data {
namespace {

/// What is dealt to folds whole: a group, or without groups a sample. Numbered in order of appearance.
struct FoldUnits {
  Indices of_sample;
  Indices sizes;
  /// Of the first target, by which folds are stratified.
  std::vector<double> mean_targets;
  const char* noun = "rows";

  [[nodiscard]] std::size_t count() const { return sizes.size(); }
};

FoldUnits fold_units(const Samples& samples) {
  const bool grouped = !samples.groups.empty();
  FoldUnits units{.noun = grouped ? "groups" : "rows"};
  std::unordered_map<std::size_t, std::size_t> numbers;
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    const std::size_t unit =
        grouped ? numbers.try_emplace(samples.groups[sample], numbers.size()).first->second : sample;
    if (unit == units.count()) {
      units.sizes.push_back(0);
      units.mean_targets.push_back(0);
    }
    units.of_sample.push_back(unit);
    units.mean_targets[unit] += (samples.y(sample, 0) - units.mean_targets[unit]) / ++units.sizes[unit];
  }
  return units;
}

Indices shuffled_units(const FoldUnits& units, bool by_target, Random& random) {
  Indices order = positions(0, units.count());
  random.shuffle(order);
  if (by_target) std::ranges::stable_sort(order, {}, [&](std::size_t unit) { return units.mean_targets[unit]; });
  return order;
}

// Each unit in turn goes to the fold with the fewest samples. So neighbours by target end up in different folds, and
// without that order the large groups go first, while there are small ones left to even the folds out.
Indices deal_units(const FoldUnits& units, std::size_t folds, bool stratify, Random& random) {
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

// Fold 0 for units that are spread evenly over the order, and a number beyond the folds for the others.
Indices hold_out_units(const FoldUnits& units, std::size_t held, bool stratify, Random& random) {
  const Indices order = shuffled_units(units, stratify, random);
  Indices fold_of_unit(units.count(), 1);
  for (std::size_t place = 0; place < held; ++place)
    fold_of_unit[order[(2 * place + 1) * units.count() / (2 * held)]] = 0;
  return fold_of_unit;
}

// The last `held` units in consecutive blocks, and a number beyond the folds for those before them.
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

Fold numbered_fold(const Samples& samples, const Indices& fold_of_sample, std::size_t number, bool looks_back_only) {
  Fold fold;
  for (std::size_t sample = 0; sample < samples.size(); ++sample) {
    if (fold_of_sample[sample] == number) {
      fold.held.push_back(sample);
    } else if (!looks_back_only) {
      fold.train.push_back(sample);
    }
  }
  if (looks_back_only) fold.train = known_before(samples, fold.held);
  return fold;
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
  std::size_t folds = options.folds;
  Indices fold_of_unit;
  if (plan.method == ValidationMethod::holdout) {
    const std::size_t held = holdout_count(units, options.holdout_fraction);
    folds = 1;
    fold_of_unit = ordered ? block_units(units, held, 1) : hold_out_units(units, held, options.stratify, random);
  } else {
    if (plan.method ==
        ValidationMethod::loo) {  // A group's other rows would give the row away, so the group is left out.
      plan.method = ValidationMethod::kfold;
      folds = std::max<std::size_t>(units.count(), 2);
    }
    // Groups that the user did not ask for must not make the folds impossible.
    if (options.group.empty() && !samples.groups.empty() && folds <= samples.size()) {
      folds = std::min(folds, std::max<std::size_t>(units.count(), 3) - (rolling ? 1 : 0));
    }
    // The default yields to a table with fewer rows than that.
    if (options.group.empty() && folds == ValidationOptions{}.folds)
      folds = std::clamp<std::size_t>(units.count() - (rolling ? 1 : 0), 2, folds);
    require_units_for_folds(units, folds, rolling);
    // Rolling folds cover the later half: a model of the first few rows says little about the final one.
    fold_of_unit = ordered ? block_units(units, rolling ? std::max(folds, units.count() / 2) : units.count(), folds)
                           : deal_units(units, folds, options.stratify, random);
  }

  const bool looks_back_only = ordered && plan.method != ValidationMethod::kfold;
  const Indices fold_of_sample = picked(fold_of_unit, units.of_sample);
  for (std::size_t number = 0; number < folds; ++number) {
    plan.folds.push_back(numbered_fold(samples, fold_of_sample, number, looks_back_only));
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

}  // namespace flockfit::data
