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

void approach(std::vector<Body>& bodies, const Body& best, Random& random) {
  for (Body& body : bodies) {
    for (std::size_t j = 0; j < body.den.size(); ++j) {
      body.den[j] += random.uniform() * (best.den[j] - body.den[j]);
      body.vol[j] += random.uniform() * (best.vol[j] - body.vol[j]);
    }
  }
}

/// Each object collides with a random one while exploring, and with the best one after.
void accelerate(std::vector<Body>& bodies, std::size_t best, bool exploring, Random& random) {
  const std::size_t dimensions = bodies[0].acc.size();
  std::vector<double> acc;
  acc.reserve(bodies.size() * dimensions);
  for (const Body& body : bodies) {
    const Body& m = bodies[exploring ? random.below(bodies.size()) : best];
    for (std::size_t j = 0; j < dimensions; ++j) {
      acc.push_back((m.den[j] + m.vol[j] * m.acc[j]) / (body.den[j] * body.vol[j]));
    }
  }
  const auto [min, max] = std::ranges::minmax(acc);
  auto raw = acc.begin();
  for (Body& body : bodies) {
    for (double& acc_n : body.acc) acc_n = max > min ? 0.9 * (*raw++ - min) / (max - min) + 0.1 : 0.1;
  }
}

Loop archimedes(Search& search) {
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
  for (;;) {
    const double TF = std::exp(search.progress() - 1);
    const double d = std::exp(1 - search.progress()) - search.progress();
    const double tau = std::min(1.0, C3 * TF);
    const bool exploring = TF <= 0.5;
    const std::size_t best = std::ranges::min_element(objects, better) - objects.begin();
    approach(bodies, bodies[best], random);
    accelerate(bodies, best, exploring, random);

    for (std::size_t i = 0; i < objects.size(); ++i) {
      const Point& x = objects[i].x;
      const Point& acc = bodies[i].acc;
      if (exploring) {
        const Point& x_random = objects[random.other_than({i}, objects.size())].x;
        for (std::size_t j = 0; j < x.size(); ++j) {
          moved[i].x[j] = x[j] + C1 * random.uniform() * acc[j] * d * (x_random[j] - x[j]);
        }
      } else {
        const Point& g = objects[best].x;
        for (std::size_t j = 0; j < x.size(); ++j) {
          const double F = 2 * random.uniform() - C4 <= 0.5 ? 1 : -1;
          moved[i].x[j] = g[j] + F * C2 * random.uniform() * acc[j] * d * (tau * g[j] - x[j]);
        }
      }
    }
    co_await search.score(moved);
    keep_better(objects, moved);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<archimedes>({
    .name = "aoa",
    .summary = "Archimedes optimizer: immersed objects collide at first, then settle around the best one",
    .citation = "Hashim et al. (2021), Archimedes Optimization Algorithm, Applied Intelligence 51",
    .options = {integer("population", 20, {2, 1e5}, "Immersed objects"),
                real("c1", 2, {0, 10}, "Length of a step towards another object"),
                real("c2", 6, {0, 10}, "Length of a step around the best object"),
                real("c3", 2, {0, 10}, "Below 2, the best point is pulled towards the origin for longer"),
                real("c4", 0.5, {0, 2}, "Above 0.5, more steps around the best object go forwards than backwards")},
}))
