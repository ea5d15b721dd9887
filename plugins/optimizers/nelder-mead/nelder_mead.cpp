#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

class Simplex {
 public:
  explicit Simplex(Search& search)
      : search_(search), step_(search.options.real("step")), tolerance_(search.options.real("tolerance")) {}

  /// Builds a simplex at `corner`, and moves it downhill until it has collapsed.
  Loop descend(Point corner) {
    // Gao and Han's coefficients, which in two dimensions are the classic 2, 1/2 and 1/2.
    const double n = std::max(2.0, static_cast<double>(search_.dimensions()));
    const double expansion = 1 + 2 / n;
    const double contraction = 0.75 - 0.5 / n;
    const double shrinkage = 1 - 1 / n;

    build(corner);
    co_await score(vertices_);
    Candidate reflected;
    Candidate trial;
    for (order(); !collapsed(); order()) {
      Candidate& worst = vertices_.back();
      find_centroid();
      place(reflected, 1);
      co_await score({&reflected, 1});

      if (better(reflected, vertices_.front())) {
        place(trial, expansion);
        co_await score({&trial, 1});
        worst = std::min(reflected, trial, better);
      } else if (better(reflected, vertices_[vertices_.size() - 2])) {
        worst = reflected;
      } else {
        const bool outside = better(reflected, worst);
        place(trial, outside ? contraction : -contraction);
        co_await score({&trial, 1});
        if (outside ? !better(reflected, trial) : better(trial, worst)) {
          worst = trial;
        } else {
          shrink(shrinkage);
          co_await score(std::span(vertices_).subspan(1));
        }
      }
    }
  }

 private:
  /// A generation is dimensions + 1 evaluations, so that patience means about as much as it does for a swarm.
  std::suspend_always score(std::span<Candidate> candidates) {
    in_generation_ += candidates.size();
    if (in_generation_ < vertices_.size()) return search_.score_phase(candidates);
    in_generation_ -= vertices_.size();
    return search_.score(candidates);
  }

  void build(const Point& corner) {
    vertices_.assign(corner.size() + 1, Candidate{corner});
    for (std::size_t j = 0; j < corner.size(); ++j) {
      const double edge = step_ * search_.box.width(j);
      vertices_[j + 1].x[j] += corner[j] + edge <= search_.box.upper[j] ? edge : -edge;
    }
  }

  /// An insertion sort: it is stable, and after most steps only the last vertex is out of place.
  void order() {
    for (auto vertex = vertices_.begin(); vertex != vertices_.end(); ++vertex) {
      if (vertex == vertices_.begin() || !better(*vertex, *(vertex - 1))) continue;
      std::rotate(std::upper_bound(vertices_.begin(), vertex, *vertex, better), vertex, vertex + 1);
    }
  }

  [[nodiscard]] bool collapsed() const {
    const Candidate& best = vertices_.front();
    if (std::isinf(best.score)) return true;
    return std::ranges::all_of(vertices_, [&](const Candidate& vertex) {
      for (std::size_t j = 0; j < best.x.size(); ++j) {
        if (std::abs(vertex.x[j] - best.x[j]) > tolerance_ * search_.box.width(j)) return false;
      }
      return true;
    });
  }

  /// The centroid of all vertices but the worst.
  void find_centroid() {
    const std::size_t n = search_.dimensions();
    centroid_.assign(n, 0);
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < n; ++j) centroid_[j] += vertices_[i].x[j];
    }
    for (double& sum : centroid_) sum /= static_cast<double>(n);
  }

  /// A point on the line from the worst vertex (-1) through the centroid (0).
  void place(Candidate& candidate, double t) const {
    candidate.x = centroid_;
    for (std::size_t j = 0; j < centroid_.size(); ++j) candidate.x[j] += t * (centroid_[j] - vertices_.back().x[j]);
  }

  void shrink(double factor) {
    const Point& best = vertices_.front().x;
    for (Candidate& vertex : vertices_) {
      for (std::size_t j = 0; j < best.size(); ++j) vertex.x[j] = best[j] + factor * (vertex.x[j] - best[j]);
    }
  }

  Search& search_;
  double step_;
  double tolerance_;
  Population vertices_;
  Point centroid_;
  std::size_t in_generation_ = 0;
};

Loop nelder_mead(Search& search) {
  Simplex simplex(search);
  Point corner = search.guess();
  for (;;) {
    const double before = search.best().score;
    co_await simplex.descend(corner);
    // A simplex can collapse early, most often against a bound. Only when a fresh one gains next to nothing is the
    // point a local minimum, and the rest of the budget better spent elsewhere.
    const double after = search.best().score;
    corner = before - after > 1e-9 * std::abs(after) ? search.best().x : search.draw_start();
  }
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<nelder_mead>({
    .name = "nelder-mead",
    .summary = "Downhill simplex within bounds: refines the best point so far, and restarts when it has collapsed",
    .citation =
        "Nelder and Mead (1965), A Simplex Method for Function Minimization; coefficients of Gao and Han (2012)",
    .options = {real("step", 0.05, {1e-9, 0.5}, "The edges of a new simplex, as a share of the box"),
                real("tolerance", 1e-8, {1e-15, 0.1}, "A simplex smaller than this share of the box has collapsed")},
}))
