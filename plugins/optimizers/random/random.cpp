#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

Loop random_search(Search& search) {
  Population batch(search.options.count("population"));
  for (;;) {
    for (Candidate& candidate : batch) candidate.x = search.draw_start();
    co_await search.score(batch);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<random_search, Abilities{.blind = true}>({
    .name = "random",
    .summary = "Random search: the baseline that any optimizer should beat",
    .citation = "Bergstra and Bengio (2012), Random Search for Hyper-Parameter Optimization, JMLR 13",
    .options = {integer("population", 20, {1, 1e5}, "Points in a generation")},
}))
