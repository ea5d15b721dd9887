// Equation numbers are the paper's. The authors' code differs from it in the places that test `code`.
#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

/// What an immersed object has besides its position, each per coordinate.
struct Body {
  Point den;
  Point vol;
  Point acc;
};

Body draw_body(Search& search) {
  Body body;
  for (std::size_t j = 0; j < search.dimensions(); ++j) {
    // Never 0, since both are divisors.
    body.den.push_back(1 - search.random.uniform());
    body.vol.push_back(1 - search.random.uniform());
    body.acc.push_back(search.random.uniform(search.box.lower[j], search.box.upper[j]));
  }
  return body;
}

/// A density and a volume move towards the best object's (7), each by the share `r()`.
template <class Share>
void approach(Body& body, const Body& best, Share r) {
  for (std::size_t j = 0; j < body.den.size(); ++j) {
    body.den[j] += r() * (best.den[j] - body.den[j]);
    body.vol[j] += r() * (best.vol[j] - body.vol[j]);
  }
}

/// Each object approaches the best. It then collides with a random one (10), or follows the best (11). The results are
/// scaled to [0.1, 1] (12).
void accelerate(std::vector<Body>& bodies, const Body& best, bool colliding, bool code, Random& random) {
  const std::size_t dimensions = bodies[0].acc.size();
  std::vector<double> acc;
  acc.reserve(bodies.size() * dimensions);
  // The paper updates all objects before any collides. The code takes one at a time, with one share for all.
  const double share = code ? random.uniform() : 0;
  if (!code) {
    for (Body& body : bodies) approach(body, best, [&] { return random.uniform(); });
  }
  for (Body& body : bodies) {
    if (code) approach(body, best, [share] { return share; });
    const Body& m = colliding ? bodies[random.below(bodies.size())] : best;
    // This divisor makes a few accelerations huge, so that the scaling leaves most of them near 0.1.
    const double r = code ? 1 - random.uniform() : 1;
    for (std::size_t j = 0; j < dimensions; ++j) {
      acc.push_back((m.den[j] + m.vol[j] * m.acc[j]) / (r * body.den[j] * body.vol[j]));
    }
  }
  const auto [min, max] = std::ranges::minmax(acc);
  auto raw = acc.begin();
  for (Body& body : bodies) {
    for (double& acc_n : body.acc) acc_n = max > min ? 0.9 * (*raw++ - min) / (max - min) + 0.1 : 0.1;
  }
}

Loop archimedes(Search& search) {
  const bool code = search.options.text("variant") == "code";
  const double C1 = search.options.real("c1");
  const double C2 = search.options.real("c2");
  const double C3 = search.options.real("c3");
  const double C4 = search.options.real("c4");
  Random& random = search.random;

  Population objects = search.first_population(search.options.count("population"));
  std::vector<Body> bodies(objects.size());
  for (Body& body : bodies) body = draw_body(search);
  co_await search.score(objects);

  Population moved = objects;
  Body best_body;
  double best_score = 0;
  for (;;) {
    const double TF = std::exp(search.progress() - 1);                     // (8)
    const double d = std::exp(1 - search.progress()) - search.progress();  // (9)
    const double tau = std::min(1.0, C3 * TF);
    const bool exploring = code ? TF < 0.4 : TF <= 0.5;
    const bool colliding = code ? TF < 0.45 : exploring;
    const std::size_t best = std::ranges::min_element(objects, better) - objects.begin();
    // The code keeps the acceleration with which the best point was found.
    if (!code || best_body.acc.empty() || objects[best].score < best_score) best_body = bodies[best];
    best_score = objects[best].score;
    accelerate(bodies, best_body, colliding, code, random);

    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Point& x = objects[i].x;
      const Point& acc = bodies[i].acc;
      if (exploring) {
        std::size_t other = code ? i : random.other_than({i}, objects.size());
        for (std::size_t j = 0; j < x.size(); ++j) {
          if (code) other = random.below(objects.size());
          moved[i].x[j] = x[j] + C1 * random.uniform() * acc[j] * d * (objects[other].x[j] - x[j]);  // (13)
        }
      } else {
        const Point& g = objects[best].x;
        for (std::size_t j = 0; j < x.size(); ++j) {
          const double F = 2 * random.uniform() - C4 <= 0.5 ? 1 : -1;                           // (15)
          moved[i].x[j] = g[j] + F * C2 * random.uniform() * acc[j] * d * (tau * g[j] - x[j]);  // (14)
        }
      }
    }
    co_await search.score(moved);
    keep_better(objects, moved);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<archimedes, Abilities{.variants = true, .starts = true}>({
    .name = "aoa",
    .summary = "Archimedes optimizer: immersed objects collide at first, then settle around the best one\n"
               "Both variants keep a move only if it is better, and limit C3 TF to 1, as the authors' code does.\n"
               "Both clip single coordinates. The code moves a point that is too high anywhere to the upper corner,\n"
               "and one that is too low everywhere to the lower corner.\n"
               "For unshifted test functions the authors use c3 = 1 and c4 = 2, which pull towards the origin.",
    .citation = "Hashim et al. (2021), Archimedes Optimization Algorithm, Applied Intelligence 51",
    .options = {integer("population", 20, {2, 1e5}, "Immersed objects"),
                choice("variant", "code", "code,paper", "What the authors' code does, or what their paper says"),
                real("c1", 2, {0, 10}, "Length of a step towards another object"),
                real("c2", 6, {0, 10}, "Length of a step around the best object"),
                real("c3", 2, {0, 10}, "Below 2, the best point is pulled towards the origin for longer"),
                real("c4", 0.5, {0, 2}, "Above 0.5, more steps around the best object go forwards than backwards")},
}))
