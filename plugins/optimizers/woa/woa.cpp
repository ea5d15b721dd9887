// Equation numbers are the paper's. Where the authors' code differs from it, this follows the code.
#include <cmath>
#include <flockfit/optimizer.hpp>
#include <numbers>

using namespace flockfit::sdk;

namespace {

Loop whales(Search& search) {
  const double b = search.options.real("b");
  Random& random = search.random;

  Population pod = search.first_population(search.options.count("population"));
  for (;;) {
    co_await search.score(pod);

    const Point& prey = search.best().x;
    const double a = 2 - 2 * search.progress();
    for (Candidate& whale : pod) {
      Point& x = whale.x;
      const double A = 2 * a * random.uniform() - a;  // (2.3)
      const double C = 2 * random.uniform();          // (2.4)
      if (random.chance(0.5)) {
        // Encircle the prey (2.1, 2.2), or search around other whales while A is large (2.7, 2.8).
        for (std::size_t j = 0; j < x.size(); ++j) {
          const double target = std::abs(A) < 1 ? prey[j] : pod[random.below(pod.size())].x[j];
          x[j] = target - A * std::abs(C * target - x[j]);
        }
      } else {
        // Spiral around the prey (2.5).
        const double l = random.uniform(-1 - search.progress(), 1);
        const double spiral = std::exp(b * l) * std::cos(2 * std::numbers::pi * l);
        for (std::size_t j = 0; j < x.size(); ++j) x[j] = std::abs(prey[j] - x[j]) * spiral + prey[j];
      }
    }
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<whales, Abilities{.starts = true}>({
    .name = "woa",
    .summary = "Whale optimizer: each whale encircles the best point, spirals around it, or follows other whales\n"
               "It follows the authors' code, which departs from their paper:\n"
               "- A, C and l are one number for each whale, and the lower limit of l falls from -1 to -2.\n"
               "- A random whale is drawn for each coordinate.",
    .citation = "Mirjalili and Lewis (2016), The Whale Optimization Algorithm, Advances in Engineering Software 95",
    .options = {integer("population", 30, {2, 1e5}, "Whales in the pod"),
                real("b", 1, {0, 10}, "How fast the logarithmic spiral widens")},
}))
