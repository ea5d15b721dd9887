#include <array>
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

/// Alpha, beta and delta: the three best distinct points ever seen.
using Leaders = std::array<Candidate, 3>;

/// A displaced leader moves down a rank.
void promote(const Population& pack, Leaders& leaders) {
  for (const Candidate& wolf : pack) {
    const auto rank = std::upper_bound(leaders.begin(), leaders.end(), wolf, better);
    if (rank == leaders.end()) continue;
    // Wolves often meet in a corner of the box. If that point filled all three ranks, the pack would stay there.
    const auto is_wolf = [&](const Candidate& leader) { return std::isfinite(leader.score) && leader.x == wolf.x; };
    if (std::ranges::any_of(leaders, is_wolf)) continue;
    std::rotate(rank, leaders.end() - 1, leaders.end());
    *rank = wolf;
  }
}

Loop grey_wolves(Search& search) {
  const bool shift_invariant = search.options.flag("shift_invariant");
  const double mutation = search.options.real("mutation");

  Population pack = search.first_population(search.options.count("population"));
  Leaders leaders{Candidate{pack[0].x}, Candidate{pack[1].x}, Candidate{pack[2].x}};
  for (;;) {
    co_await search.score(pack);
    promote(pack, leaders);

    const double a = 2 - 2 * search.progress();
    for (Candidate& wolf : pack) {
      for (std::size_t j = 0; j < search.dimensions(); ++j) {
        double sum = 0;
        for (const Candidate& leader : leaders) {
          const double A = 2 * a * search.random.uniform() - a;
          const double C = 2 * search.random.uniform();
          const double distance = shift_invariant ? C * (leader.x[j] - wolf.x[j]) : C * leader.x[j] - wolf.x[j];
          sum += leader.x[j] - A * std::abs(distance);
        }
        wolf.x[j] = sum / 3;
      }
    }
    for (std::size_t j = 0; mutation > 0 && j < search.dimensions(); ++j) {
      pack[0].x[j] = leaders[0].x[j] + mutation * (a / 2) * search.box.width(j) * search.random.normal();
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<grey_wolves, Abilities{.starts = true}>({
    .name = "gwo",
    .summary = "Grey wolf optimizer: each wolf moves to the mean of three points drawn around the leaders\n"
               "The leaders are the three best distinct points ever seen.\n"
               "A displaced leader moves down a rank, where the authors' code drops it.",
    .citation = "Mirjalili, Mirjalili and Lewis (2014), Grey Wolf Optimizer, Advances in Engineering Software 69",
    .options = {integer("population", 20, {3, 1e5}, "Wolves in the pack"),
                flag("shift_invariant", false, "Use the distance C |L - x|, which does not favour the origin"),
                real("mutation", 0, {0, 1},
                     "Above 0, one wolf becomes a Gaussian mutant of the best; its step, as a share of the box")},
}))
