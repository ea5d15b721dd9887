#include <flockfit/optimizer.hpp>

#include "subsets.hpp"

using namespace flockfit::sdk;

namespace {

/// Proposes neighbours of the best subsets of each size. Subsets can be compared only once each has good
/// parameters, so it also tunes those.
class Neighbourhood {
 public:
  explicit Neighbourhood(Search& search)
      : search_(search),
        random_(search.random),
        switches_(search.box),
        tuning_(search.options.real("tuning")),
        restarts_(search.options.real("restarts")) {}

  void record(const Population& scored) {
    for (const Candidate& candidate : scored) subsets_.record(switches_.on_in(candidate.x), candidate);
    levels_ = subsets_.levels();
    const auto score = [](const Subsets::Level* level) { return level->front()->best.score; };
    best_level_ = std::ranges::min_element(levels_, {}, score) - levels_.begin();
  }

  Point propose() {
    if (!switches_.all.empty() && !random_.chance(tuning_)) {
      for (int attempt = 0; attempt < 12; ++attempt) {
        Candidate next = moved();
        if (subsets_.claim(switches_.on_in(next.x), next.score)) return std::move(next.x);
      }
    }
    return tuned(Subsets::next_in_turn(some_level(), &Tried::tunings));
  }

 private:
  /// The ranked subsets of a random size, from one below the best subset's size to two above it, since larger subsets
  /// can lead off a plateau. With several objectives, any smaller size or any member of the front may be picked too.
  const Subsets::Level& some_level() {
    if (subsets_.have_costs() && random_.chance(0.7)) return subsets_.front()[random_.below(subsets_.front().size())];
    const bool any_size = search_.objectives() > 1 && random_.chance(0.7);
    const std::size_t first = any_size || best_level_ == 0 ? 0 : best_level_ - 1;
    const std::size_t end = std::min(levels_.size(), best_level_ + 3);
    return *levels_[first + random_.below(end - first)];
  }

  /// A neighbour of a good subset. It carries its parent's score until it is scored itself.
  Candidate moved() {
    if (random_.chance(restarts_)) return restarted(some_level().front()->best);
    // A best subset has few features to drop, and they often lead to the best of the next smaller size.
    if (random_.chance(0.4)) return dropped(some_level().front()->best);

    Candidate next = Subsets::next_in_turn(some_level(), &Tried::moves).best;
    const Subset on = switches_.on_in(next.x);
    if (!on.empty() && random_.chance(0.5)) switches_.flip(next.x, least_missed(on), random_);
    switches_.flip(next.x, newcomer(on), random_);
    return next;
  }

  /// A subset that the encoding would start with, given parameters that are known to work.
  Candidate restarted(const Candidate& good) {
    Candidate next{search_.draw_start(), good.score};
    for (const std::size_t j : switches_.others) next.x[j] = good.x[j];
    return next;
  }

  Candidate dropped(Candidate next) {
    const Subset on = switches_.on_in(next.x);
    if (!on.empty()) switches_.flip(next.x, on[random_.below(on.size())], random_);
    return next;
  }

  /// The switch to drop: of two random ones, the one without which the subset scored better.
  std::size_t least_missed(const Subset& on) {
    const auto score_without = [&](std::size_t j) {
      Subset rest = on;
      std::erase(rest, j);
      return subsets_.score_of(rest);
    };
    const std::size_t first = on[random_.below(on.size())];
    const std::size_t second = on[random_.below(on.size())];
    return score_without(second) < score_without(first) ? second : first;
  }

  /// The switch to add: one from another good subset, one that the encoding would start with, or any.
  std::size_t newcomer(const Subset& on) {
    const double source = random_.uniform();
    Subset offered;
    if (source < 0.35) {
      const Subsets::Level& level = some_level();
      offered = switches_.on_in(level[random_.below(1 + random_.below(level.size()))]->best.x);
    } else if (source < 0.7) {
      offered = switches_.on_in(search_.draw_start());
    }
    std::erase_if(offered, [&](std::size_t j) { return std::ranges::binary_search(on, j); });
    const Subset& pool = offered.empty() ? switches_.all : offered;
    return pool[random_.below(pool.size())];
  }

  /// Perturbs the parameters, mostly by a small step. A long step, or another subset's parameters, can leave a local
  /// minimum.
  Point tuned(const Tried& subset) {
    Point x = subset.best.x;
    const double kind = random_.uniform();
    const Point& base = kind < 0.25 ? some_level().front()->best.x : subset.best.x;
    const double step = kind > 0.8 ? 0.25 * random_.uniform() : subset.step;
    for (const std::size_t j : switches_.others) x[j] = base[j] + step * search_.box.width(j) * random_.normal();
    // How far a switch is on may matter too, as a feature's weight.
    for (const std::size_t j : switches_.on_in(x)) {
      const double moved = x[j] + step * search_.box.width(j) * random_.normal();
      if (moved > search_.box.thresholds[j]) x[j] = std::min(moved, search_.box.upper[j]);
    }
    return x;
  }

  Search& search_;
  Random& random_;
  Switches switches_;
  double tuning_;
  double restarts_;
  Subsets subsets_;
  std::vector<const Subsets::Level*> levels_;
  std::size_t best_level_ = 0;
};

Loop add_drop_swap(Search& search) {
  const std::size_t size = search.options.count("population");
  Neighbourhood neighbourhood(search);
  Population batch = search.first_population(std::max(size, search.starts().size()));
  for (;;) {
    co_await search.score(batch);
    neighbourhood.record(batch);
    batch.resize(size);
    for (Candidate& candidate : batch) candidate.x = neighbourhood.propose();
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<add_drop_swap, Abilities{.pareto = true}>({
    .name = "add-drop-swap",
    .summary = "Local search for subsets: adds, drops or swaps one feature of the best subsets of each size",
    .options = {integer("population", 16, {1, 1e5}, "Moves that are scored together"),
                real("tuning", 0.3, {0, 1}, "The share of the moves that keep the subset and tune its parameters"),
                real("restarts", 0.3, {0, 1}, "The share of the others that go to a freshly drawn subset")},
}))
