#include <flockfit/optimizer.hpp>

#include "../grid_archive.hpp"

using namespace flockfit::sdk;

namespace {

/// Alpha, beta and delta, who differ unless the archive has fewer than three members.
std::vector<const Candidate*> choose_leaders(GridArchive& archive, double pressure) {
  constexpr int most_draws = 20;
  std::vector<const Candidate*> leaders;
  for (int draws = 0; leaders.size() < 3; ++draws) {
    const Candidate* drawn = &archive.leader(pressure);
    const bool repeated = std::ranges::find(leaders, drawn) != leaders.end();
    if (!repeated || leaders.size() >= archive.size() || draws >= most_draws) leaders.push_back(drawn);
  }
  return leaders;
}

Loop grey_wolves(Search& search) {
  const double pressure = search.options.real("pressure");
  const double mutation = search.options.real("mutation");

  Population pack = search.first_population(search.options.count("population"));
  GridArchive archive(search);
  for (;;) {
    co_await search.score(pack);
    archive.admit(pack);

    const double a = 2 - 2 * search.progress();
    for (Candidate& wolf : pack) {
      const std::vector<const Candidate*> leaders = choose_leaders(archive, pressure);
      for (std::size_t j = 0; j < search.dimensions(); ++j) {
        double sum = 0;
        for (const Candidate* leader : leaders) {
          const double A = 2 * a * search.random.uniform() - a;
          const double C = 2 * search.random.uniform();
          sum += leader->x[j] - A * std::abs(C * leader->x[j] - wolf.x[j]);
        }
        wolf.x[j] = sum / 3;
      }
      if (mutation > 0 && search.random.chance(mutation)) {
        const std::size_t j = search.random.below(search.dimensions());
        wolf.x[j] = search.random.uniform(search.box.lower[j], search.box.upper[j]);
      }
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<grey_wolves, Abilities{.pareto = true, .starts = true}>({
    .name = "mogwo",
    .summary = "Grey wolves for several objectives: each follows three leaders from the emptiest parts of the front",
    .citation = "Mirjalili, Saremi, Mirjalili and Coelho (2016), Multi-objective grey wolf optimizer, Expert Systems "
                "with Applications 47",
    .options = {integer("population", 40, {1, 1e5}, "Wolves in the pack"),
                integer("archive", 100, {1, 1e4}, "Undominated points that are kept as leaders"),
                integer("divisions", 10, {1, 1e4}, "Cells of the archive's grid along each objective"),
                real("pressure", 4, {0, 20}, "A cell leads with a chance that falls as its members to this power"),
                real("mutation", 0.1, {0, 1},
                     "The chance that one coordinate of a wolf is drawn anew; with the paper's 0, a front can collapse "
                     "to one point")},
}))
