#include <flockfit/optimizer.hpp>
#include <optional>

#include "subsets.hpp"

using namespace flockfit::sdk;

namespace {

/// Proposes neighbours of the best subsets of each size. Scores of different subsets compare only once each has good
/// parameters, so it also tunes those.
class Neighbourhood {
 public:
  explicit Neighbourhood(Search& search)
      : search_(search), random_(search.random), switches_(search.box), tuning_(search.options.real("tuning")) {}

  void record(const Population& scored) {
    for (const Candidate& candidate : scored) subsets_.record(switches_.on_in(candidate.x), candidate);
    levels_ = subsets_.useful_levels();
  }

  Point propose() {
    const Subsets::Level& level = some_level();
    if (!switches_.all.empty() && !random_.chance(tuning_)) {
      const Point& from = Subsets::next_in_turn(level, &Tried::moves).best.x;
      if (std::optional<Point> moved = untried_neighbour(from)) return *std::move(moved);
    }
    return tuned(Subsets::next_in_turn(level, &Tried::tunings));
  }

 private:
  /// A front needs every size. One objective needs those around the best.
  const Subsets::Level& some_level() {
    const bool any_size = search_.objectives() > 1 && random_.chance(0.7);
    const std::size_t reach = any_size ? levels_.size() : std::min<std::size_t>(levels_.size(), 3);
    return *levels_[levels_.size() - 1 - random_.below(reach)];
  }

  const Point& some_good_point() {
    const Subsets::Level& level = *levels_[random_.below(levels_.size())];
    return level[random_.below(1 + random_.below(level.size()))]->best.x;
  }

  /// What serves other subsets, what the encoding would start with, or any switch.
  std::size_t newcomer(const Subset& on) {
    const double source = random_.uniform();
    Subset offered;
    if (source < 0.35) {
      offered = switches_.on_in(some_good_point());
    } else if (source < 0.7) {
      offered = switches_.on_in(search_.draw_start());
    }
    std::erase_if(offered, [&](std::size_t j) { return std::ranges::binary_search(on, j); });
    const Subset& pool = offered.empty() ? switches_.all : offered;
    return pool[random_.below(pool.size())];
  }

  std::optional<Point> untried_neighbour(const Point& from) {
    enum Move { add, drop, swap };
    const Subset on = switches_.on_in(from);
    for (int attempt = 0; attempt < 12; ++attempt) {
      const auto move = on.empty() ? add : static_cast<Move>(random_.below(3));
      Point x = from;
      if (move != add) switches_.flip(x, on[random_.below(on.size())], random_);
      if (move != drop) switches_.flip(x, newcomer(on), random_);
      if (subsets_.claim(switches_.on_in(x))) return x;
    }
    return std::nullopt;
  }

  /// Mostly a small step. A leap, or another subset's parameters, may find a better valley.
  Point tuned(const Tried& subset) {
    Point x = subset.best.x;
    const double kind = random_.uniform();
    const Point& base = kind < 0.25 ? some_good_point() : subset.best.x;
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
  Subsets subsets_;
  std::vector<const Subsets::Level*> levels_;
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
                real("tuning", 0.3, {0, 1}, "The share of the moves that keep the subset and tune its parameters")},
}))
