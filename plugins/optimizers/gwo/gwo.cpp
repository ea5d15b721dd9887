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

/// `r` has two uniform numbers for each coordinate and leader.
void hunt(Point& x, const Leaders& leaders, double a, bool shift_invariant, const double* r) {
  const auto& [alpha, beta, delta] = leaders;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const auto around = [&](const Point& leader) {
      const double A = 2 * a * *r++ - a;
      const double C = 2 * *r++;
      return leader[j] - A * std::abs(shift_invariant ? C * (leader[j] - x[j]) : C * leader[j] - x[j]);
    };
    const double X1 = around(alpha.x);
    const double X2 = around(beta.x);
    const double X3 = around(delta.x);
    x[j] = (X1 + X2 + X3) / 3;
  }
}

Loop grey_wolves(Search& search) {
  const bool shift_invariant = search.options.flag("shift_invariant");
  const double mutation = search.options.real("mutation");

  Population pack = search.first_population(search.options.count("population"));
  Leaders leaders{Candidate{pack[0].x}, Candidate{pack[1].x}, Candidate{pack[2].x}};
  std::vector<double> r(2 * leaders.size() * search.dimensions());
  for (;;) {
    co_await search.score(pack);
    promote(pack, leaders);

    const double a = 2 - 2 * search.progress();
    for (Candidate& wolf : pack) {
      search.random.fill_uniform(r);
      hunt(wolf.x, leaders, a, shift_invariant, r.data());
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
