#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

constexpr std::size_t small_side = 5;
constexpr std::size_t largest_grid = 1'000'000;

double node_count(std::size_t side, std::size_t dimensions) {
  return std::pow(static_cast<double>(side), static_cast<double>(dimensions));
}

/// The most nodes per side whose grid fits the budget. If even 3 are too many, a grid of 5 is sampled at random.
std::size_t side_for(std::size_t budget, std::size_t dimensions) {
  std::size_t side = 2;
  while (node_count(side + 1, dimensions) <= static_cast<double>(budget)) ++side;
  return side < 3 ? small_side : side;
}

/// The part of the box within `radius`, a share of its width, of `centre`.
Box around(const Point& centre, double radius, const Box& box) {
  Box window;
  for (std::size_t j = 0; j < centre.size(); ++j) {
    const double reach = radius * box.width(j);
    window.add(std::max(box.lower[j], centre[j] - reach), std::min(box.upper[j], centre[j] + reach));
  }
  return window;
}

/// Scores a grid as one generation: every node in order, or `most` random ones if it has more than that.
Loop sweep(Search& search, Box window, std::size_t side, std::size_t most) {
  constexpr std::size_t batch_size = 100;
  const double nodes = node_count(side, search.dimensions());
  const bool whole = nodes <= static_cast<double>(most);
  const std::size_t count = whole ? static_cast<std::size_t>(nodes) : most;

  Population batch;
  for (std::size_t done = 0; done < count;) {
    batch.resize(std::min(batch_size, count - done), Candidate{Point(search.dimensions())});
    for (Candidate& node : batch) {
      std::size_t digits = done++;
      for (std::size_t j = 0; j < search.dimensions(); ++j, digits /= side) {
        const auto tick = static_cast<double>(whole ? digits % side : search.random.below(side));
        node.x[j] = std::lerp(window.lower[j], window.upper[j], tick / static_cast<double>(side - 1));
      }
    }
    const std::suspend_always scored = done < count ? search.score_phase(batch) : search.score(batch);
    co_await scored;
  }
}

Loop grid_search(Search& search) {
  const std::size_t budget = search.evaluations() > 0 ? search.evaluations() : 1000;
  double radius = search.options.real("radius");
  if (search.refining()) {
    Candidate centre{search.guess()};
    co_await search.score_phase(centre);
  } else {
    const std::size_t points = search.options.count("points");
    if (points == 1) throw BadInput("points is 1, but a grid needs at least 2 a side");
    const std::size_t side = points > 0 ? points : side_for(budget, search.dimensions());
    // A budget in generations does not limit evaluations, so the requested grid is scored in full.
    const bool in_full = points > 0 && search.evaluations() == 0;
    co_await sweep(search, search.box, side, in_full ? largest_grid : budget);
    radius = 1 / static_cast<double>(side - 1);
  }
  // What is left of the budget goes to ever finer grids, each reaching the neighbours of the last one's best node.
  const std::size_t most = std::max(small_side * small_side, budget / 4);
  for (;; radius /= 2) {
    const Box window = around(search.best().x, radius, search.box);
    co_await sweep(search, window, small_side, most);
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<grid_search>({
    .name = "grid",
    .summary = "Grid search over the box, then ever finer grids around the best point; as a later stage, only those",
    .options = {integer("points", 0, {0, 1e6},
                        "Points on each side of the first grid; 0 means all that the budget allows"),
                real("radius", 0.05, {1e-9, 0.5}, "As a later stage: the first grid's reach, as a share of the box")},
}))
