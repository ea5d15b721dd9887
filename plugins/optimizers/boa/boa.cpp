#include <flockfit/optimizer.hpp>
#include <flockfit/population.hpp>

using namespace flockfit::sdk;

namespace {

enum class Variant { balanced, published, fixed };

Variant variant_named(const std::string& name) {
  if (name == "balanced") return Variant::balanced;
  return name == "published" ? Variant::published : Variant::fixed;
}

/// The stimulus intensity I of each butterfly.
std::vector<double> intensities(const Population& swarm, Variant variant) {
  std::vector<double> I(swarm.size(), 1.0);
  if (variant == Variant::balanced) {
    const std::vector<std::size_t> order = ranking(swarm);
    for (std::size_t rank = 1; rank <= order.size(); ++rank) {
      I[order[rank - 1]] = static_cast<double>(rank) / static_cast<double>(order.size());
    }
    return I;
  }
  for (std::size_t i = 0; i < swarm.size(); ++i) {
    // A failed butterfly keeps the intensity 1: by the formulas it would stand still, or fly infinitely far.
    const double size = std::abs(swarm[i].score);
    if (std::isfinite(size)) I[i] = variant == Variant::published ? size : 1 / (1 + size);
  }
  return I;
}

/// Both moves have the form x + (r^2 to - from) f. The balanced variant multiplies the whole difference by r^2.
void fly(Point& x, const Point& to, const Point& from, double f, Variant variant, Random& random) {
  if (variant == Variant::balanced) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      const double r = random.uniform();
      x[j] += r * r * (to[j] - from[j]) * f;
    }
  } else {
    const double r = random.uniform();
    for (std::size_t j = 0; j < x.size(); ++j) x[j] += (r * r * to[j] - from[j]) * f;
  }
}

Loop butterflies(Search& search) {
  const Variant variant = variant_named(search.options.text("variant"));
  const double p = search.options.real("p");
  const double a = search.options.real("a");
  double c = search.options.real("c");
  if (c == 0) c = variant == Variant::balanced ? 2 : 0.01;

  Population swarm = search.first_population(search.options.count("population"));
  const double T = search.generations(swarm.size());
  co_await search.score(swarm);

  Population moved;
  for (;;) {
    const std::vector<double> I = intensities(swarm, variant);
    moved = swarm;
    for (std::size_t i = 0; i < swarm.size(); ++i) {
      const double f = c * std::pow(I[i], a);
      if (search.random.chance(p)) {
        fly(moved[i].x, search.best().x, swarm[i].x, f, variant, search.random);
      } else {
        const std::size_t j = search.random.below(swarm.size());
        const std::size_t k = search.random.other_than({j}, swarm.size());
        fly(moved[i].x, swarm[j].x, swarm[k].x, f, variant, search.random);
      }
    }
    co_await search.score(moved);
    keep_better(swarm, moved);
    if (variant == Variant::published) c += 0.025 / (c * T);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<butterflies, Abilities{.variants = true, .starts = true}>({
    .name = "boa",
    .summary = "Butterfly optimizer: each butterfly flies towards the best one, or along the line between two others\n"
               "The best point changes after each generation, where the paper updates it after each butterfly.",
    .citation = "Arora and Singh (2019), Butterfly Optimization Algorithm, Soft Computing 23",
    .options = {integer("population", 20, {2, 1e5}, "Butterflies in the swarm"),
                choice("variant", "balanced", "balanced,published,fixed",
                       "The paper's form (published), that of tutorials (fixed), or one that ignores origin and units"),
                real("p", 0.8, {0, 1}, "The chance of flying towards the best butterfly"),
                real("a", 0.1, {0, 1}, "The exponent in the fragrance c I^a"),
                real("c", 0, {0, 10}, "The factor in the fragrance; 0 means 2 if balanced, and otherwise 0.01")},
}))
